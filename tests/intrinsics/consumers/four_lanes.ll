; Vectors that SPIR-V has, in operations that it lacks.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @mix(<4 x float> addrspace(1)* %data, <4 x i32> addrspace(1)* %counts, i32 %start, i32 %end) {
  %private = alloca <4 x i32>, align 16
  %active = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %start, i32 %end)
  %loaded = call <4 x float> @llvm.masked.load.v4f32.p1v4f32(<4 x float> addrspace(1)* %data, i32 4, <4 x i1> %active, <4 x float> zeroinitializer)
  %steady = freeze <4 x float> %loaded
  %squares = fmul <4 x float> %steady, %steady
  %large = fcmp ogt <4 x float> %squares, %steady
  %bits = bitcast <4 x i1> %large to i4
  %any = icmp ne i4 %bits, 0
  %all = call i1 @llvm.vector.reduce.umin.v4i1(<4 x i1> %active)
  %both = and i1 %any, %all
  %chosen = select i1 %both, <4 x float> %squares, <4 x float> %steady
  %whole = call <4 x i32> @llvm.fptosi.sat.v4i32.v4f32(<4 x float> %chosen)
  %old = load <4 x i32>, <4 x i32> addrspace(1)* %counts, align 16
  store <4 x i32> %old, <4 x i32>* %private, align 16
  %total = call <4 x i32> @llvm.uadd.sat.v4i32(<4 x i32> %old, <4 x i32> %whole)
  call void @llvm.masked.store.v4i32.p0v4i32(<4 x i32> %total, <4 x i32>* %private, i32 16, <4 x i1> %large)
  %merged = load <4 x i32>, <4 x i32>* %private, align 16
  store <4 x i32> %merged, <4 x i32> addrspace(1)* %counts, align 16
  ret void
}

declare <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32, i32)
declare <4 x float> @llvm.masked.load.v4f32.p1v4f32(<4 x float> addrspace(1)*, i32, <4 x i1>, <4 x float>)
declare void @llvm.masked.store.v4i32.p0v4i32(<4 x i32>, <4 x i32>*, i32, <4 x i1>)
declare i1 @llvm.vector.reduce.umin.v4i1(<4 x i1>)
declare <4 x i32> @llvm.fptosi.sat.v4i32.v4f32(<4 x float>)
declare <4 x i32> @llvm.uadd.sat.v4i32(<4 x i32>, <4 x i32>)
