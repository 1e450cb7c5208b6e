; An address may pass through integers, if all that is touched through it stays in one piece.
; PASSES: split-structs
; LLVM: 14 22
; UNDECIDED: @into_genx GenX intrinsics are not modelled; test_genx.py runs it
; REMARK: %covered stays whole: what is reached through an address spans members that would part
; REMARK: %data stays whole: its address escapes
; REMARK: %short stays whole: its address is truncated
; REMARK: %vague stays whole: an offset has an undefined lane
; REMARK: %bits stays whole: an access would lose the alignment that it needs
; REMARK: %block stays whole: an access would lose the alignment that it needs
; REMARK: %channels stays whole: what is reached

%S = type { i32, float, i32, i32 }
%V = type { float, [4 x i32], float }

; CHECK-LABEL: @back_to_a_pointer
; CHECK: %n = ptrtoint i32* %p.split to i64
; CHECK: load i32, i32* %q, align 4
define i32 @back_to_a_pointer(i32 %x) {
  %s = alloca %S, align 8
  %p = getelementptr %S, %S* %s, i32 0, i32 2
  %last = getelementptr %S, %S* %s, i32 0, i32 3
  store i32 %x, i32* %last
  %n = ptrtoint i32* %p to i64
  %m = add i64 %n, 4
  %q = inttoptr i64 %m to i32*
  %r = load i32, i32* %q
  ret i32 %r
}

; CHECK-LABEL: @into_genx
; CHECK: %v.i = alloca [4 x i32], align 16
; CHECK: %n = ptrtoint [4 x i32]* %v.i to i64
define <4 x i32> @into_genx(<4 x i1> %on, <4 x i32> %x) {
  %v = alloca %V, align 16
  %p = getelementptr %V, %V* %v, i32 0, i32 1
  %n = ptrtoint [4 x i32]* %p to i64
  %one = insertelement <4 x i64> undef, i64 %n, i32 0
  %all = shufflevector <4 x i64> %one, <4 x i64> undef, <4 x i32> zeroinitializer
  %each = add <4 x i64> %all, <i64 0, i64 4, i64 8, i64 12>
  call void @llvm.genx.svm.scatter.v4i1.v4i64.v4i32(<4 x i1> %on, i32 0, <4 x i64> %each, <4 x i32> %x)
  %a = call <4 x i32> @llvm.genx.svm.gather.v4i32.v4i1.v4i64(<4 x i1> %on, i32 0, <4 x i64> %each, <4 x i32> %x)
  %b = call <4 x i32> @llvm.genx.svm.gather4.scaled.v4i32.v4i1.v4i64(<4 x i1> %on, i32 14, i16 0, i64 %n, <4 x i64> <i64 0, i64 4, i64 8, i64 12>, <4 x i32> %a)
  %c = call <4 x i32> @llvm.genx.svm.atomic.add.v4i32.v4i1.v4i64(<4 x i1> %on, <4 x i64> %each, <4 x i32> %b, <4 x i32> %x)
  call void @llvm.genx.lsc.store.stateless.v4i1.v4i64.v4i32(<4 x i1> %on, i8 4, i8 0, i8 0, i16 1, i32 0, i8 3, i8 1, i8 1, i8 0, <4 x i64> %each, <4 x i32> %c, i32 0)
  %r = call <4 x i32> @llvm.genx.svm.block.ld.unaligned.v4i32.i64(i64 %n)
  ret <4 x i32> %r
}

; CHECK-LABEL: @or_below_the_alignment
; CHECK-NEXT: %s.i = alloca [2 x i32], align 8
define i32 @or_below_the_alignment() {
  %s = alloca { [2 x i32], float }, align 8
  %n = ptrtoint { [2 x i32], float }* %s to i64
  %m = or i64 %n, 4
  %q = inttoptr i64 %m to i32*
  store i32 3, i32* %q
  %r = load i32, i32* %q
  ret i32 %r
}

; CHECK-LABEL: @refused
; CHECK-COUNT-5: = alloca %S, align 16
; CHECK-NEXT: %block = alloca { i32, [3 x float], [4 x i32] }
; CHECK-NEXT: %channels = alloca %V
define void @refused(i64 %elsewhere) {
  %covered = alloca %S, align 16
  %data = alloca %S, align 16
  %short = alloca %S, align 16
  %vague = alloca %S, align 16
  %bits = alloca %S, align 16
  %block = alloca { i32, [3 x float], [4 x i32] }, align 16
  %channels = alloca %V, align 16

  %a = ptrtoint %S* %covered to i64
  %read = call <4 x i32> @llvm.genx.svm.block.ld.unaligned.v4i32.i64(i64 %a)

  %b = ptrtoint %S* %data to i64
  %pair = insertelement <2 x i64> zeroinitializer, i64 %b, i32 0
  call void @llvm.genx.svm.block.st.i64.v2i64(i64 %elsewhere, <2 x i64> %pair)

  %c = ptrtoint %S* %short to i32

  %d = ptrtoint %S* %vague to i64
  %lanes = insertelement <2 x i64> undef, i64 %d, i32 0
  %moved = add <2 x i64> %lanes, <i64 0, i64 undef>

  %third = getelementptr %S, %S* %bits, i32 0, i32 2
  %e = ptrtoint i32* %third to i64
  %fourth = or i64 %e, 4

  %array = getelementptr { i32, [3 x float], [4 x i32] }, { i32, [3 x float], [4 x i32] }* %block, i32 0, i32 2
  %f = ptrtoint [4 x i32]* %array to i64
  call void @llvm.genx.svm.block.st.i64.v2i64(i64 %f, <2 x i64> zeroinitializer)

  %words = getelementptr %V, %V* %channels, i32 0, i32 1
  %g = ptrtoint [4 x i32]* %words to i64
  %green = call <4 x i32> @llvm.genx.svm.gather4.scaled.v4i32.v4i1.v4i64(<4 x i1> zeroinitializer, i32 13, i16 0, i64 %g, <4 x i64> <i64 0, i64 4, i64 8, i64 12>, <4 x i32> undef)
  ret void
}

declare <4 x i32> @llvm.genx.svm.block.ld.unaligned.v4i32.i64(i64)
declare void @llvm.genx.svm.block.st.i64.v2i64(i64, <2 x i64>)
declare <4 x i32> @llvm.genx.svm.gather.v4i32.v4i1.v4i64(<4 x i1>, i32, <4 x i64>, <4 x i32>)
declare <4 x i32> @llvm.genx.svm.gather4.scaled.v4i32.v4i1.v4i64(<4 x i1>, i32, i16, i64, <4 x i64>, <4 x i32>)
declare <4 x i32> @llvm.genx.svm.atomic.add.v4i32.v4i1.v4i64(<4 x i1>, <4 x i64>, <4 x i32>, <4 x i32>)
declare void @llvm.genx.svm.scatter.v4i1.v4i64.v4i32(<4 x i1>, i32, <4 x i64>, <4 x i32>)
declare void @llvm.genx.lsc.store.stateless.v4i1.v4i64.v4i32(<4 x i1>, i8, i8, i8, i16, i32, i8, i8, i8, i8, <4 x i64>, <4 x i32>, i32)
