; Arguments become lanes, and results arrays of lanes. Attributes that no longer fit go.
; PASSES: lower

; CHECK-NOT: <{{[0-9]+}} x
; CHECK: define internal fastcc noundef [2 x i32] @scale(float noundef nofpclass(nan) %v.i0, float noundef nofpclass(nan) %v.i1, i8 signext %by, ptr readnone %p)
define internal fastcc noundef nofpclass(inf) <2 x float> @scale(<2 x float> noundef nofpclass(nan) %v, i8 signext %by, ptr readnone %p) {
  %r = fneg <2 x float> %v
  ret <2 x float> %r
}

; CHECK: define private i8 @same(i8 range(i8 0, 9) %v.i0)
define private range(i8 0, 9) <1 x i8> @same(<1 x i8> returned range(i8 0, 9) %v) {
  %v.i0 = add <1 x i8> %v, zeroinitializer
  ret <1 x i8> %v.i0
}

; CHECK: define internal { [2 x i8], i32 } @swap(i32 %s.0, i8 %s.1, i8 %s.2)
define internal { <2 x i8>, i32 } @swap({ i32, <2 x i8> } %s) {
  %n = extractvalue { i32, <2 x i8> } %s, 0
  %v = extractvalue { i32, <2 x i8> } %s, 1
  %a = insertvalue { <2 x i8>, i32 } poison, <2 x i8> %v, 0
  %b = insertvalue { <2 x i8>, i32 } %a, i32 %n, 1
  ret { <2 x i8>, i32 } %b
}

; CHECK: define internal i8 @wide([65 x i8] %v)
define internal i8 @wide(<65 x i8> %v) {
  %x = extractelement <65 x i8> %v, i32 64
  ret i8 %x
}

; CHECK: define internal [2 x i8] @countdown(i8 %v0.i0, i8 %v0.i1, i1 noundef %v1)
; CHECK: call [2 x i8] @countdown(
define internal <2 x i8> @countdown(<2 x i8> %0, i1 noundef %1) {
  br i1 %1, label %3, label %6
3:
  %4 = add <2 x i8> %0, splat (i8 -1)
  %5 = call <2 x i8> @countdown(<2 x i8> %4, i1 false)
  br label %6
6:
  %7 = phi <2 x i8> [ %0, %2 ], [ %5, %3 ]
  ret <2 x i8> %7
}

; CHECK-LABEL: define void @caller(
; CHECK: call fastcc [2 x i32] @scale(float %{{.*}}, float %{{.*}}, i8 signext 1, ptr %p) [ "deopt"(i32 1) ]{{$}}
; CHECK: call i8 @same(i8 3){{$}}
; CHECK: @swap(i32 5, i8 6, i8 7)
; CHECK-NOT: <{{[0-9]+}} x
define void @caller(ptr %p) {
  %v = load <2 x float>, ptr %p
  %r = call nnan fastcc <2 x float> @scale(<2 x float> %v, i8 signext 1, ptr %p) [ "deopt"(i32 1) ], !fpmath !0
  store <2 x float> %r, ptr %p
  %one = call <1 x i8> @same(<1 x i8> returned <i8 3>), !range !1
  store <1 x i8> %one, ptr %p
  %s = call { <2 x i8>, i32 } @swap({ i32, <2 x i8> } { i32 5, <2 x i8> <i8 6, i8 7> })
  %t = extractvalue { <2 x i8>, i32 } %s, 0
  store <2 x i8> %t, ptr %p
  %w = call i8 @wide(<65 x i8> splat (i8 2))
  ret void
}

!0 = !{float 2.5}
!1 = !{i8 0, i8 9}
