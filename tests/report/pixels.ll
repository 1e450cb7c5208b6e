target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Particle = type { i32, float, i8, [4 x float], i32 }

define i32 @luma(ptr %pixel) {
entry:
  %rgba = load <4 x i8>, ptr %pixel
  %wide = zext <4 x i8> %rgba to <4 x i32>
  %scaled = mul <4 x i32> %wide, <i32 77, i32 150, i32 28, i32 0>
  %parts = lshr <4 x i32> %scaled, <i32 8, i32 8, i32 8, i32 8>
  %r = extractelement <4 x i32> %parts, i64 0
  %g = extractelement <4 x i32> %parts, i64 1
  %b = extractelement <4 x i32> %parts, i64 2
  %rg = add i32 %r, %g
  %y = add i32 %rg, %b
  ret i32 %y
}

define void @copy_visible(ptr %to, ptr %from, ptr %alphas) {
entry:
  %alpha = load <2 x i8>, ptr %alphas
  %visible = icmp ne <2 x i8> %alpha, zeroinitializer
  %pixels = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %from, i32 4, <2 x i1> %visible, <2 x i32> zeroinitializer)
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %pixels, ptr %to, i32 4, <2 x i1> %visible)
  ret void
}

define i32 @checksum(ptr %row) {
entry:
  %words = load <4 x i32>, ptr %row
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %words)
  ret i32 %sum
}

define float @particle_weight(i32 %id, ptr %weights, i64 %index) {
entry:
  %p = alloca %struct.Particle
  store i32 %id, ptr %p
  %w = load <4 x float>, ptr %weights
  %field = getelementptr inbounds %struct.Particle, ptr %p, i64 0, i32 3
  store <4 x float> %w, ptr %field, align 4
  %lane = and i64 %index, 3
  %at = getelementptr inbounds %struct.Particle, ptr %p, i64 0, i32 3, i64 %lane
  %weight = load float, ptr %at
  ret float %weight
}

define void @tone_map(ptr %pixel) {
entry:
  %colour = load <4 x float>, ptr %pixel
  %squared = fmul <4 x float> %colour, %colour
  call void @emit(<4 x float> %squared)
  ret void
}

define i32 @stride(i32 %width) {
entry:
  %padded = add i32 %width, 15
  %stride = and i32 %padded, -16
  ret i32 %stride
}

declare void @emit(<4 x float>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, i32, <2 x i1>)
