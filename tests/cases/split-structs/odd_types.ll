; Literal and empty structs, arrays of no elements, pointers, and names that would clash.
; PASSES: split-structs
; REMARK: %nothing stays whole: it is empty
; REMARK: %scalable stays whole: it has no fixed size

%"a b" = type { i8, i8, i32, i32 }
%"a b.i.split" = type opaque

; CHECK: %"a b.i.split.1" = type { i8, i8 }
; CHECK: %"a b.i.split.2" = type { i32, i32 }
; CHECK: %literal.p.split = type { ptr, ptr }
; CHECK-LABEL: @f
; CHECK-NEXT: %s.i.1 = alloca %"a b.i.split.1"
; CHECK-NEXT: %s.i.2 = alloca %"a b.i.split.2"
; CHECK-NEXT: %s.i = alloca i64
; CHECK-NEXT: %v1.p = alloca %literal.p.split
; CHECK-NEXT: %v1.p.1 = alloca ptr addrspace(1)
; CHECK-NEXT: %hollow.i = alloca i32
; CHECK-NEXT: %hollow.f = alloca float
; CHECK-NEXT: %nothing = alloca
; CHECK-NEXT: store float %x, ptr %hollow.f
define float @f(float %x) {
  %s = alloca %"a b"
  %s.i = alloca i64
  %1 = alloca { ptr, ptr addrspace(1), ptr }
  %hollow = alloca { {}, i32, [0 x i16], float, [0 x { i8, double }] }
  %nothing = alloca { {}, [0 x i8] }
  %p = getelementptr { {}, i32, [0 x i16], float }, ptr %hollow, i32 0, i32 2, i32 0
  store float %x, ptr %p
  %r = load float, ptr %p
  ret float %r
}

; CHECK-LABEL: @scalable
; CHECK-NEXT: %scalable = alloca
define void @scalable() {
  %scalable = alloca { <vscale x 2 x i32>, <vscale x 2 x i32> }
  ret void
}
