; A type that a signature which stays can reach keeps its definition. Pointers are cast where the two meet.
; PASSES: lower
; LLVM: 14 22
; REMARK: its type is spelled in metadata

%Node = type { i8, <2 x i32>, %Node* }
%List = type { %Node* }
%Shared = type { i8, <2 x i32> }

; CHECK-NOT: %Node = type
; CHECK: %Shared = type { i8, <2 x i32> }
; CHECK-DAG: %Node.scalar = type { i8, [7 x i8], [2 x i32], %Node.scalar* }
; CHECK-DAG: %List.scalar = type { %Node.scalar* }

; CHECK: @ring = global %Node.scalar { i8 1, [7 x i8] zeroinitializer, [2 x i32] [i32 2, i32 3], %Node.scalar* @ring }, align 16
@ring = global %Node { i8 1, <2 x i32> <i32 2, i32 3>, %Node* @ring }
; CHECK: @llvm.used = appending global [1 x i8*] [i8* bitcast (%Node.scalar* @ring to i8*)]
@llvm.used = appending global [1 x i8*] [i8* bitcast (%Node* @ring to i8*)], section "llvm.metadata"
@shared = global %Shared zeroinitializer
; CHECK: @named = global <2 x i32> zeroinitializer
@named = global <2 x i32> zeroinitializer

; CHECK: declare %Shared* @outside(%Shared*)
declare %Shared* @outside(%Shared*)
declare i32 @catcher(...)

; CHECK-LABEL: @second(
; CHECK-NOT: <2 x
; CHECK: %n = phi %Node.scalar*
; CHECK-NOT: <2 x
; CHECK: ret i32
define i32 @second(i8* %raw, i1 %skip) {
entry:
  %list = bitcast i8* %raw to %List*
  %head = getelementptr %List, %List* %list, i32 0, i32 0
  %first = load %Node*, %Node** %head
  br i1 %skip, label %step, label %done
step:
  %link = getelementptr %Node, %Node* %first, i32 0, i32 2
  %next = load %Node*, %Node** %link
  br label %done
done:
  %n = phi %Node* [ %first, %entry ], [ %next, %step ]
  %lanes = getelementptr %Node, %Node* %n, i32 0, i32 1
  %v = load <2 x i32>, <2 x i32>* %lanes
  %x = extractelement <2 x i32> %v, i32 1
  ret i32 %x
}

; CHECK-LABEL: @meets(%Shared* %p,
; CHECK: invoke %Shared* @outside(%Shared* bitcast (%Shared.scalar* @shared to %Shared*))
; CHECK: %q = phi %Shared* [ %r, %entry ], [ %p, %pad ]
define %Shared* @meets(%Shared* %p, i32 %i) personality i32 (...)* @catcher {
entry:
  %r = invoke %Shared* @outside(%Shared* @shared) to label %join unwind label %pad
pad:
  %e = landingpad { i8*, i32 } cleanup
  br label %join
join:
  %q = phi %Shared* [ %r, %entry ], [ %p, %pad ]
  %later = getelementptr %Shared, %Shared* %q, i32 %i
  ret %Shared* %later
}

; CHECK-LABEL: @forwards(
; CHECK: musttail call
; CHECK-NEXT: bitcast
; CHECK-NEXT: ret
define <2 x i32>* @forwards(%Shared* %p) {
  %q = getelementptr %Shared, %Shared* %p, i32 1
  %r = musttail call %Shared* @outside(%Shared* %q)
  %v = bitcast %Shared* %r to <2 x i32>*
  ret <2 x i32>* %v
}

!places = !{!0}
!0 = !{<2 x i32>* @named}
