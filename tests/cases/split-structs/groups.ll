; Members are grouped by base type, in order of first appearance, from the innermost struct out.
; PASSES: GenXStructSplitter
; LLVM: 15 22
; REMARK: %plain stays whole: all of its members have one base type

%Pair = type { float, <2 x float> }
%Inner = type { float, i32, float }
%Outer = type { i32, %Inner, [2 x %Pair], { { i32 } } }
%Box = type { [4 x double] }

; CHECK: %Inner.f.split = type { float, float }
; CHECK: %Outer.f.split = type { %Inner.f.split, [2 x %Pair] }
; CHECK: %Outer.i.split = type { i32, i32, i32 }

; CHECK-LABEL: @nested
; CHECK-NEXT: %s.i = alloca %Outer.i.split, align 8
; CHECK-NEXT: %s.f = alloca %Outer.f.split, align 8
; CHECK-NEXT: %last.split = getelementptr inbounds %Outer.f.split, ptr %s.f, i32 0, i32 0, i32 1
; CHECK-NEXT: store float %x, ptr %last.split, align 4
; CHECK-NEXT: %r = load float, ptr %last.split, align 4
; CHECK-NEXT: ret
define float @nested(float %x) {
  %s = alloca %Outer, align 8
  %inner = getelementptr %Outer, ptr %s, i32 0, i32 1
  %last = getelementptr %Inner, ptr %inner, i32 0, i32 2
  store float %x, ptr %last
  %r = load float, ptr %last
  ret float %r
}

; CHECK-LABEL: @single_members
; CHECK-NEXT: %box.d = alloca [4 x double], align 8
; CHECK-NEXT: %plain = alloca %Pair
define double @single_members(double %x) {
  %box = alloca %Box
  %plain = alloca %Pair
  store double %x, ptr %box
  %r = load double, ptr %box
  ret double %r
}

; CHECK-LABEL: @array_of_mixed
; CHECK-NEXT: %all.f = alloca [4 x %Inner.f.split], align 4
; CHECK-NEXT: %all.i = alloca [4 x i32], align 4
; CHECK: getelementptr inbounds [4 x i32], ptr %all.i, i32 0, i64 %i
define i32 @array_of_mixed(i64 noundef %n, i32 %x) {
  %all = alloca [4 x %Inner], align 4
  %i = and i64 %n, 3
  %p = getelementptr [4 x %Inner], ptr %all, i64 0, i64 %i, i32 1
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}
