; Brighten four pixels in place, and return a quarter of the first one's low byte.
define i32 @brighten(ptr %pixels, i32 %gain) {
  %old = load <4 x i32>, ptr %pixels, align 4
  %one = insertelement <4 x i32> poison, i32 %gain, i32 0
  %gains = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %new = mul <4 x i32> %old, %gains
  store <4 x i32> %new, ptr %pixels, align 4
  %first = extractelement <4 x i32> %new, i32 0
  %byte = and i32 %first, 255
  %quarter = sdiv i32 %byte, 4
  ret i32 %quarter
}

define i32 @halve(i32 %x) {
  %half = sdiv i32 %x, 2
  ret i32 %half
}
