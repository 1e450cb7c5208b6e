; Today's IR has no GEP for the first field, byte GEPs for the others, and GEPs of unrelated types.
; PASSES: split-structs

%S = type { i32, float, i32, [4 x { i16, half }] }

; CHECK-LABEL: @constant
; CHECK-NEXT: %s.i = alloca %S.i.split
; CHECK-NEXT: %s.f = alloca float
; CHECK-NEXT: %s.i.1 = alloca [4 x i16]
; CHECK-NEXT: %s.h = alloca [4 x half]
; CHECK-NEXT: store i32 %x, ptr %s.i,
; CHECK-NEXT: %third.split = getelementptr inbounds %S.i.split, ptr %s.i, i32 0, i32 1
; CHECK-NEXT: store i32 7, ptr %third.split
; CHECK-NEXT: %byte.split = getelementptr inbounds %S.i.split, ptr %s.i, i32 0, i32 1
; CHECK-NEXT: %byte.split.1 = getelementptr inbounds i8, ptr %byte.split, i32 1
; CHECK-NEXT: %r = load i8, ptr %byte.split.1
define i8 @constant(i32 %x) {
  %s = alloca %S, align 8
  store i32 %x, ptr %s
  %third = getelementptr inbounds nuw i8, ptr %s, i64 8
  store i32 7, ptr %third
  %byte = getelementptr { double, [3 x i8] }, ptr %s, i64 0, i32 1, i64 1
  %r = load i8, ptr %byte
  ret i8 %r
}

; CHECK-LABEL: @scaled
; CHECK: %i = and i64 %n, 3
; CHECK-NEXT: %p.split = getelementptr inbounds [4 x half], ptr %s.h, i32 0, i64 %i
; CHECK-NEXT: store half %x, ptr %p.split
; CHECK-NEXT: %q.split = getelementptr inbounds [4 x half], ptr %s.h, i32 0, i64 %i
; CHECK-NEXT: %r = load half, ptr %q.split
define half @scaled(i64 noundef %n, half %x) {
  %s = alloca %S, align 8
  %i = and i64 %n, 3
  %array = getelementptr i8, ptr %s, i64 14
  %p = getelementptr [4 x i8], ptr %array, i64 %i
  store half %x, ptr %p
  %scaled = shl i64 %i, 2
  %offset = add i64 %scaled, 14
  %q = getelementptr i8, ptr %s, i64 %offset
  %r = load half, ptr %q
  ret half %r
}
