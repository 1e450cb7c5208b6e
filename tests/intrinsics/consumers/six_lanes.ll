; Six lanes, a gather and a reduction: SPIR-V has none of them. It does have the last multiplication.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @sum(float addrspace(1)* %table, i32 addrspace(1)* %numbers, float addrspace(1)* %results, i32 %size) {
  %indices = bitcast i32 addrspace(1)* %numbers to <6 x i32> addrspace(1)*
  %index = load <6 x i32>, <6 x i32> addrspace(1)* %indices, align 4
  %first = insertelement <6 x i32> poison, i32 %size, i32 0
  %sizes = shufflevector <6 x i32> %first, <6 x i32> poison, <6 x i32> zeroinitializer
  %inside = icmp ult <6 x i32> %index, %sizes
  %places = getelementptr float, float addrspace(1)* %table, <6 x i32> %index
  %values = call <6 x float> @llvm.masked.gather.v6f32.v6p1f32(<6 x float addrspace(1)*> %places, i32 4, <6 x i1> %inside, <6 x float> zeroinitializer)
  %sum = call float @llvm.vector.reduce.fadd.v6f32(float 0.0, <6 x float> %values)
  %out = bitcast float addrspace(1)* %results to <4 x float> addrspace(1)*
  %old = load <4 x float>, <4 x float> addrspace(1)* %out, align 16
  %changed = insertelement <4 x float> %old, float %sum, i32 0
  %new = fmul <4 x float> %changed, %old
  store <4 x float> %new, <4 x float> addrspace(1)* %out, align 16
  ret void
}

declare <6 x float> @llvm.masked.gather.v6f32.v6p1f32(<6 x float addrspace(1)*>, i32, <6 x i1>, <6 x float>)
declare float @llvm.vector.reduce.fadd.v6f32(float, <6 x float>)
