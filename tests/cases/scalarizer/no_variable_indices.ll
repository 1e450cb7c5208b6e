; PASSES: scalarizer<no-variable-insert-extract>

; CHECK-LABEL: @stays(
; CHECK: add i8
; CHECK: %r = extractelement <2 x i8> %sum, i32 %i
define i8 @stays(<2 x i8> %a, i32 %i) {
  %sum = add <2 x i8> %a, %a
  %r = extractelement <2 x i8> %sum, i32 %i
  ret i8 %r
}
