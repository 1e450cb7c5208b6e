; PASSES: scalarizer

; CHECK-LABEL: @flags(
; CHECK: add nuw nsw i32 %a.i0, %b.i0
; CHECK: or disjoint i32
; CHECK: udiv exact i32
; CHECK: trunc nuw i32 {{.*}} to i8
; CHECK: zext nneg i8
; CHECK: icmp samesign ult i32
; CHECK: %r = insertelement <2 x i1>
define <2 x i1> @flags(<2 x i32> %a, <2 x i32> %b) {
  %sum = add nuw nsw <2 x i32> %a, %b
  %or = or disjoint <2 x i32> %sum, <i32 1, i32 2>
  %half = udiv exact <2 x i32> %or, splat (i32 2)
  %low = trunc nuw <2 x i32> %half to <2 x i8>
  %wide = zext nneg <2 x i8> %low to <2 x i32>
  %r = icmp samesign ult <2 x i32> %wide, %b
  ret <2 x i1> %r
}

; CHECK-LABEL: @fast_math(
; CHECK: fneg nnan float
; CHECK: fdiv arcp float {{.*}}, !fpmath !0{{$}}
; CHECK: fcmp ninf olt float
; CHECK: select nsz i1
; CHECK: freeze float
define <2 x float> @fast_math(<2 x float> %a, <2 x float> %b) {
  %neg = fneg nnan <2 x float> %a
  %div = fdiv arcp <2 x float> %neg, %b, !fpmath !0, !private !0
  %less = fcmp ninf olt <2 x float> %div, %b
  %pick = select nsz <2 x i1> %less, <2 x float> %a, <2 x float> %b
  %r = freeze <2 x float> %pick
  ret <2 x float> %r
}

; CHECK-LABEL: @only_used_lanes(
; CHECK-NEXT: %a.i2 = extractelement <4 x i32> %a, i32 2
; CHECK-NEXT: %square.i2 = mul i32 %a.i2, %a.i2
; CHECK-NEXT: ret i32 %square.i2
define i32 @only_used_lanes(<4 x i32> %a) {
  %square = mul <4 x i32> %a, %a
  %r = extractelement <4 x i32> %square, i32 2
  ret i32 %r
}

; CHECK-LABEL: @splat_once(
; CHECK-NEXT: %sum.i0 = add i8 %x, 3
; CHECK-NOT: add
; CHECK: ret
define <3 x i8> @splat_once(i8 %x) {
  %one = insertelement <3 x i8> poison, i8 %x, i32 0
  %all = shufflevector <3 x i8> %one, <3 x i8> poison, <3 x i32> zeroinitializer
  %sum = add <3 x i8> %all, splat (i8 3)
  ret <3 x i8> %sum
}

; CHECK-LABEL: @constant_lanes(
; CHECK-NEXT: %product.i1 = mul i8 %x, 5
; CHECK-NEXT: %product = insertelement <3 x i8> <i8 -56, i8 poison, i8 0>, i8 %product.i1, i32 1
define <3 x i8> @constant_lanes(i8 %x) {
  %v = insertelement <3 x i8> <i8 100, i8 0, i8 7>, i8 %x, i32 1
  %product = mul <3 x i8> %v, <i8 2, i8 5, i8 0>
  ret <3 x i8> %product
}

; A tenth is not exact, so only running code knows how it rounds.
; CHECK-LABEL: @exact_floats(
; CHECK-NEXT: fdiv float 1.0, 10.0
; CHECK-NEXT: insertelement <2 x float> <float 2.500000e-01, float poison>
define <2 x float> @exact_floats() {
  %r = fdiv <2 x float> <float 1.0, float 1.0>, <float 4.0, float 10.0>
  ret <2 x float> %r
}

; CHECK-LABEL: @division_by_zero(
; CHECK-NEXT: sdiv i8 1, 0
; CHECK-NEXT: sdiv i8 -128, -1
define <2 x i8> @division_by_zero() {
  %r = sdiv <2 x i8> <i8 1, i8 -128>, <i8 0, i8 -1>
  ret <2 x i8> %r
}

; An undef condition must choose the same arm in every lane.
; CHECK-LABEL: @shared_condition(
; CHECK: %c.fr = freeze i1 %c
; CHECK: select i1 %c.fr
; CHECK: select i1 %c.fr
define <2 x i8> @shared_condition(i1 %c, <2 x i8> %a, <2 x i8> %b) {
  %r = select i1 %c, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}

; CHECK-LABEL: @same_arms(
; CHECK-NOT: freeze
; CHECK: select i1 %c, i8 %a.i1, i8 %x
; CHECK-NEXT: %r = insertelement <2 x i8> %a, i8 %r.i1, i32 1
define <2 x i8> @same_arms(i1 %c, <2 x i8> %a, i8 %x) {
  %b = insertelement <2 x i8> %a, i8 %x, i32 1
  %r = select i1 %c, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}

; The two differ in their flags, so neither may take a lane from the other.
; CHECK-LABEL: @siblings(
; CHECK: %strict.i0 = add nsw i8
; CHECK: %plain.i1 = add i8
define <2 x i8> @siblings(<2 x i8> %a, <2 x i8> %b) {
  %strict = add nsw <2 x i8> %a, %b
  %plain = add <2 x i8> %a, %b
  %r = shufflevector <2 x i8> %strict, <2 x i8> %plain, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

; CHECK-LABEL: @skipped(
; CHECK-NEXT: %r = add <2 x i8> %a, %a
define <2 x i8> @skipped(<2 x i8> %a) noinline optnone {
  %r = add <2 x i8> %a, %a
  ret <2 x i8> %r
}

; REMARK: scalable
; CHECK-LABEL: @scalable(
; CHECK-NEXT: %r = add <vscale x 2 x i8> %a, %a
define <vscale x 2 x i8> @scalable(<vscale x 2 x i8> %a) {
  %r = add <vscale x 2 x i8> %a, %a
  ret <vscale x 2 x i8> %r
}

!0 = !{float 2.5}
