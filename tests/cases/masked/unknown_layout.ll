; PASSES: scalarize-masked-mem-intrin<force>
; REMARK: data layout is unknown

target triple = "kalimba-unknown-unknown"

; CHECK: call void @llvm.masked.store
define void @store(ptr %p, <2 x i1> %m) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> zeroinitializer, ptr %p, <2 x i1> %m)
  ret void
}
