; Aggregate values are replaced by their members. A large one is only copied.
; PASSES: lower
; LLVM: 15 22
; REMARK: an aggregate of more than 256 parts
; UNDECIDED: @copies_large it has too many lanes
; UNDECIDED: @picks_from_large it has too many lanes

%Pair = type { { i8, i16 }, [2 x <2 x i16>] }

; CHECK-LABEL: @merges(
; CHECK-NOT: <2 x
; CHECK-NOT: %Pair,
; CHECK: ret i16
define i16 @merges(ptr %p, ptr %q, i1 noundef %c, i1 noundef %d, i16 %x) {
entry:
  %a = load %Pair, ptr %p
  br i1 %c, label %edit, label %done
edit:
  %b = insertvalue %Pair %a, i16 %x, 0, 1
  %e = insertvalue %Pair %b, [2 x <2 x i16>] [<2 x i16> <i16 1, i16 2>, <2 x i16> zeroinitializer], 1
  br label %done
done:
  %m = phi %Pair [ %a, %entry ], [ %e, %edit ]
  %s = select i1 %d, %Pair %m, %Pair zeroinitializer
  store %Pair %s, ptr %q
  %v = extractvalue %Pair %s, 1, 0
  %lane = extractelement <2 x i16> %v, i32 1
  %field = extractvalue %Pair %s, 0, 1
  %r = add i16 %lane, %field
  ret i16 %r
}

; CHECK-LABEL: @chooses_overflow(
; CHECK-NOT: <2 x
; CHECK: ret i1
define i1 @chooses_overflow(ptr %p, i1 noundef %c) {
  %v = load <2 x i8>, ptr %p
  %sum = call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> %v, <2 x i8> <i8 7, i8 9>)
  %s = select i1 %c, { <2 x i8>, <2 x i1> } %sum, { <2 x i8>, <2 x i1> } zeroinitializer
  %flags = extractvalue { <2 x i8>, <2 x i1> } %s, 1
  %r = extractelement <2 x i1> %flags, i32 1
  ret i1 %r
}

; CHECK-LABEL: @copies_large(
; CHECK-NEXT: load [100000 x [4 x float]], ptr %p, align 16
; CHECK-NEXT: store [100000 x [4 x float]] %{{.*}}, ptr %q, align 16
; CHECK-NEXT: store [100000 x [4 x float]] zeroinitializer, ptr %p, align 16
; CHECK-NEXT: ret void
define void @copies_large(ptr %p, ptr %q) {
  %a = load [100000 x <3 x float>], ptr %p
  store [100000 x <3 x float>] %a, ptr %q
  store [100000 x <3 x float>] zeroinitializer, ptr %p
  ret void
}

; CHECK-LABEL: @picks_from_large(
; CHECK-NEXT: load [100000 x <3 x float>]
define float @picks_from_large(ptr %p) {
  %a = load [100000 x <3 x float>], ptr %p
  %v = extractvalue [100000 x <3 x float>] %a, 9
  %x = extractelement <3 x float> %v, i32 0
  ret float %x
}

declare { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8>, <2 x i8>)
