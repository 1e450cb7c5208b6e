; PASSES: scalarize-masked-mem-intrin<strategy=select>

; CHECK-LABEL: @load(
; CHECK-NEXT: %slot.room = alloca [24 x i8], align 16
; CHECK-NOT: {{br |volatile}}
; CHECK: store <2 x i32> %pass, ptr %slot, align 16{{$}}
; CHECK: select i1 %on1, ptr %p, ptr %slot, !unpredictable
; CHECK-NEXT: getelementptr i32, ptr %target.1, i32 1
; CHECK-NEXT: load i32, ptr %address, align 4{{$}}
; CHECK-NOT: br
; CHECK: ret
define <2 x i32> @load(ptr %p, <2 x i1> %m, <2 x i32> %pass) memory(argmem: read) {
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %m, <2 x i32> %pass), !nontemporal !0
  ret <2 x i32> %r
}

; The slot is not as aligned as the pointers are.
; CHECK-LABEL: @scatter(
; CHECK: store i8 %scatter.data0, ptr %target, align 16
define void @scatter(<2 x ptr> %p, <2 x i1> %m, <2 x i8> %v) {
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> %v, <2 x ptr> align 64 %p, <2 x i1> %m)
  ret void
}

; CHECK-LABEL: @expand(
; CHECK: select i1 %any, ptr %p, ptr %slot
; CHECK-NOT: select i1
; CHECK: select <3 x i1> %m.fr
define <3 x i8> @expand(ptr %p, <3 x i1> %m, <3 x i8> %pass) {
  %r = call <3 x i8> @llvm.masked.expandload.v3i8(ptr %p, <3 x i1> %m, <3 x i8> %pass)
  ret <3 x i8> %r
}

; CHECK-LABEL: @compress(
; CHECK-NOT: br
; CHECK: ret
define void @compress(ptr %p, <4 x i1> %m, <4 x i8> %v) {
  call void @llvm.masked.compressstore.v4i8(<4 x i8> %v, ptr %p, <4 x i1> %m)
  ret void
}

; No slot can be in that address space.
; CHECK-LABEL: @other_space(
; CHECK-NOT: alloca
; CHECK: br i1 %on0
define void @other_space(ptr addrspace(1) %p, <2 x i1> %m) {
  call void @llvm.masked.store.v2i8.p1(<2 x i8> zeroinitializer, ptr addrspace(1) %p, <2 x i1> %m)
  ret void
}

!0 = !{i32 1}
