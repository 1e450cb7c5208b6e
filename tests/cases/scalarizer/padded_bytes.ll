; PASSES: scalarizer<load-store>
; LLVM: 14
; REMARK: data layout is unknown
; UNDECIDED: @lane no GEP counts bytes

target datalayout = "e-p:32:32-i1:32-i8:32-i16:32"

; CHECK: load <2 x i16>
define i16 @lane(<2 x i16>* %p) {
  %v = load <2 x i16>, <2 x i16>* %p
  %x = extractelement <2 x i16> %v, i32 1
  ret i16 %x
}
