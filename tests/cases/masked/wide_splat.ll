; PASSES: scalarize-masked-mem-intrin
; UNDECIDED: @twice two loops over 65 pointers take too long

; Under the branch on the scalar every lane is on, so neither loop reads the mask.
; CHECK-LABEL: @twice
; CHECK-NOT: freeze <65 x i1>
; CHECK-NOT: call void
; CHECK: ret void
define void @twice(<65 x ptr> %p, <65 x i8> %v, i1 %c) {
  %i = insertelement <65 x i1> poison, i1 %c, i32 0
  %m = shufflevector <65 x i1> %i, <65 x i1> poison, <65 x i32> zeroinitializer
  call void @llvm.masked.scatter.v65i8.v65p0(<65 x i8> %v, <65 x ptr> %p, i32 1, <65 x i1> %m)
  call void @llvm.masked.scatter.v65i8.v65p0(<65 x i8> %v, <65 x ptr> %p, i32 1, <65 x i1> %m)
  ret void
}
