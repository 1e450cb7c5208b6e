; PASSES: lower

target datalayout = "E"

; CHECK-NOT: x i
; CHECK-LABEL: @to_scalar(
; CHECK: zext i16 %x to i32
; CHECK-NEXT: shl i32 {{.*}}, 16
; CHECK-NOT: x i
define i32 @to_scalar(i16 %x, i16 %y) noinline optnone {
  %a = insertelement <2 x i16> poison, i16 %x, i32 0
  %b = insertelement <2 x i16> %a, i16 %y, i32 1
  %r = bitcast <2 x i16> %b to i32
  ret i32 %r
}

define i3 @mask(ptr %p, i24 %x) {
  %v = load <3 x i8>, ptr %p
  %w = bitcast i24 %x to <3 x i8>
  %less = icmp ult <3 x i8> %v, %w
  %r = bitcast <3 x i1> %less to i3
  ret i3 %r
}

define void @uneven(ptr %p) {
  %v = load <3 x i16>, ptr %p
  %w = bitcast <3 x i16> %v to <2 x i24>
  %sum = add nuw <2 x i24> %w, <i24 1, i24 2>
  store <2 x i24> %sum, ptr %p
  ret void
}

define void @packed(ptr %p, ptr %q) {
  %v = load <4 x i4>, ptr %p
  %sum = add <4 x i4> %v, <i4 1, i4 2, i4 3, i4 4>
  store <4 x i4> %sum, ptr %q
  ret void
}

define i8 @never_runs(i8 %x) {
  ret i8 %x
never:
  %self = add <2 x i8> %self, %self
  %r = extractelement <2 x i8> %self, i32 0
  ret i8 %r
}
