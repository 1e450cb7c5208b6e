; Lanes that share bytes, or that an array would pad, are stored as their bits.
; PASSES: lower
; LLVM: 15 22
; REMARK: it indexes lanes that have no address of their own
; REMARK: only the linker knows the lanes of its initializer
; UNDECIDED: @lane_address releases disagree on where such a lane is

target datalayout = "e"

; CHECK: @mask = constant i3 3, align 1
@mask = constant <3 x i1> <i1 true, i1 true, i1 false>
; CHECK: @nibbles = constant [2 x i8] [i8 33, i8 67], align 2
@nibbles = constant <4 x i4> <i4 1, i4 2, i4 3, i4 4>
; CHECK: @triples = constant [8 x i8] [i8 3, i8 2, i8 1, i8 6, i8 5, i8 4, i8 0, i8 0], align 8
@triples = constant <2 x i24> <i24 66051, i24 263430>
; CHECK: @linked = constant <2 x i24>
@linked = constant <2 x i24> <i24 ptrtoint (ptr @mask to i24), i24 0>

define i24 @sum() {
  %m = load <3 x i1>, ptr @mask
  %n = load <4 x i4>, ptr @nibbles
  %t = load <2 x i24>, ptr @triples
  %on = extractelement <3 x i1> %m, i32 0
  %nibble = extractelement <4 x i4> %n, i32 1
  %triple = extractelement <2 x i24> %t, i32 1
  %wide = zext i4 %nibble to i24
  %sum = add i24 %wide, %triple
  %r = select i1 %on, i24 %sum, i24 0
  ret i24 %r
}

; CHECK: getelementptr <2 x i24>, ptr %p, i32 0, i32 1
define ptr @lane_address(ptr %p) {
  %q = getelementptr <2 x i24>, ptr %p, i32 0, i32 1
  ret ptr %q
}
