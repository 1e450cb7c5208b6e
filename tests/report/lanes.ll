target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @packed(ptr %p, ptr %q) {
  %a = load <16 x i8>, ptr %p, !noundef !0
  %b = load <16 x i8>, ptr %q, !noundef !0
  %mixed = xor <16 x i8> %a, %b
  %halves = bitcast <16 x i8> %mixed to <8 x i16>
  store <8 x i16> %halves, ptr %p
  ret void
}

define void @looped(ptr %p) {
  %v = load <256 x float>, ptr %p
  %w = fmul <256 x float> %v, %v
  %bits = bitcast <256 x float> %w to <512 x i16>
  %high = lshr <512 x i16> %bits, %bits
  store <512 x i16> %high, ptr %p
  ret void
}

define i32 @summed(ptr %p) {
  %v = load <1024 x i32>, ptr %p
  %sum = call i32 @llvm.vector.reduce.add.v1024i32(<1024 x i32> %v)
  ret i32 %sum
}

define void @copied(ptr %to, ptr %from) {
  %v = load <2048 x i32>, ptr %from
  store <2048 x i32> %v, ptr %to
  ret void
}

define i32 @kept(<2 x i32> %v) {
  call void @emit(<2 x i32> %v)
  %twice = add <2 x i32> %v, %v
  %first = extractelement <2 x i32> %twice, i32 0
  ret i32 %first
}

define void @wide(ptr %p, ptr %q) {
  %a = load <2 x i128>, ptr %p
  %b = load <2 x i128>, ptr %q
  %x = xor <2 x i128> %a, %b
  store <2 x i128> %x, ptr %p
  ret void
}

declare void @emit(<2 x i32>)
declare i32 @llvm.vector.reduce.add.v1024i32(<1024 x i32>)

!0 = !{}
