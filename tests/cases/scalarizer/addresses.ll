; PASSES: scalarizer

%pair = type { i8, [4 x i16] }

; CHECK-LABEL: @struct_index(
; CHECK: getelementptr inbounds nuw %pair, ptr %base, i64 %i.i0, i32 1, i32 %j
; CHECK: getelementptr inbounds nuw %pair, ptr %base, i64 %i.i1, i32 1, i32 %j
define <2 x ptr> @struct_index(ptr %base, <2 x i64> %i, i32 %j) {
  %r = getelementptr inbounds nuw %pair, ptr %base, <2 x i64> %i, <2 x i32> splat (i32 1), i32 %j
  ret <2 x ptr> %r
}

; CHECK-LABEL: @one_lane(
; CHECK: getelementptr i32, ptr %p.i0, i64 1
define <1 x ptr> @one_lane(<1 x ptr> %p) {
  %r = getelementptr i32, <1 x ptr> %p, i64 1
  ret <1 x ptr> %r
}

; CHECK-LABEL: @scalar_address_of_vector(
; CHECK-NEXT: %r = getelementptr <4 x i32>, ptr %p, i64 1
define ptr @scalar_address_of_vector(ptr %p) {
  %r = getelementptr <4 x i32>, ptr %p, i64 1
  ret ptr %r
}
