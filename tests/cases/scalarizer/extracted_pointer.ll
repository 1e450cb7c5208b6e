; PASSES: scalarizer<load-store>

; The extract gives way to the one that the GEP's lanes share, and the addresses made from it stay.
; CHECK-LABEL: @loaded_through
; CHECK: %p.i1 = getelementptr i32, ptr %ps.i0, i32 1
; CHECK: load i32, ptr %p.i1
define <2 x i32> @loaded_through(<2 x ptr> %ps, ptr %out) {
  %p = extractelement <2 x ptr> %ps, i32 0
  %v = load <2 x i32>, ptr %p
  %q = getelementptr i8, <2 x ptr> %ps, i64 4
  store <2 x ptr> %q, ptr %out
  ret <2 x i32> %v
}

@remainder = global i32 0
@divisor = global i32 0

; CHECK-LABEL: @names_do_not_trap
; CHECK: phi ptr [ @divisor,
define ptr @names_do_not_trap(i1 %c, <2 x ptr> %ps) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %v = phi <2 x ptr> [ <ptr @remainder, ptr @divisor>, %entry ], [ %ps, %other ]
  %p = extractelement <2 x ptr> %v, i32 1
  ret ptr %p
}
