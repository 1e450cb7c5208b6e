; PASSES: scalarizer

target datalayout = "E"

; CHECK-LABEL: @narrower(
; CHECK: %sum.i1 = add nsw i32
; CHECK-NEXT: bitcast i32 %sum.i1 to <2 x i16>
define i16 @narrower(<2 x i32> %a) {
  %sum = add nsw <2 x i32> %a, %a
  %halves = bitcast <2 x i32> %sum to <4 x i16>
  %r = extractelement <4 x i16> %halves, i32 3
  ret i16 %r
}

; The poison of lanes 0 and 1 must stay out of the second result lane.
; CHECK-LABEL: @wider(
; CHECK-NOT: %sum.i0
; CHECK: bitcast <2 x i16> {{.*}} to i32
define i32 @wider(<4 x i16> %a) {
  %sum = add nuw <4 x i16> %a, %a
  %words = bitcast <4 x i16> %sum to <2 x i32>
  %r = extractelement <2 x i32> %words, i32 1
  ret i32 %r
}

; Lane 0 is the high part.
; CHECK-LABEL: @constant(
; CHECK-NEXT: ret <4 x i8> <i8 1, i8 2, i8 3, i8 4>
define <4 x i8> @constant() {
  %r = bitcast <2 x i16> <i16 258, i16 772> to <4 x i8>
  ret <4 x i8> %r
}

; CHECK-LABEL: @there_and_back(
; CHECK-NEXT: ret <2 x i32> %a
define <2 x i32> @there_and_back(<2 x i32> %a) {
  %bytes = bitcast <2 x i32> %a to <8 x i8>
  %r = bitcast <8 x i8> %bytes to <2 x i32>
  ret <2 x i32> %r
}
