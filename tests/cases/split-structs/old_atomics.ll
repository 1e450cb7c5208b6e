; Before LLVM 13, these instructions cannot state an alignment, so none is added.
; PASSES: split-structs
; LLVM: 14 22
; UNDECIDED: @unstated the ordering of atomic accesses is not modelled

%S = type { i32, float, i32 }

; CHECK-LABEL: @unstated
; CHECK: atomicrmw add i32* %p.split, i32 1 seq_cst{{$}}
; CHECK: cmpxchg i32* %p.split, i32 1, i32 2 seq_cst seq_cst{{$}}
define i32 @unstated() {
  %s = alloca %S, align 8
  %p = getelementptr %S, %S* %s, i32 0, i32 2
  store i32 0, i32* %p
  %old = atomicrmw add i32* %p, i32 1 seq_cst
  %pair = cmpxchg i32* %p, i32 1, i32 2 seq_cst seq_cst
  ret i32 %old
}
