; Each run of bytes gets a fragment. None may cover its whole variable or pass its end.
; PASSES: split-structs
; LLVM: 14 22

%S = type { i32, float, i32 }
%Woven = type { i32, { float, i32, i32 }, float }

; CHECK: (metadata %Woven.i.split* %w.i, metadata !10, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 32))
; CHECK-NEXT: (metadata %Woven.f.split* %w.f, metadata !10, metadata !DIExpression(DW_OP_LLVM_fragment, 32, 32))
; CHECK-NEXT: %w.i, metadata !10, metadata !DIExpression(DW_OP_plus_uconst, 4, DW_OP_LLVM_fragment, 64, 64))
; CHECK-NEXT: %w.f, metadata !10, metadata !DIExpression(DW_OP_plus_uconst, 4, DW_OP_LLVM_fragment, 128, 32))
; CHECK-NEXT: (metadata i32* %one.i, metadata !11, metadata !DIExpression())
; CHECK-NEXT: %s.i, metadata !12, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 32))
; CHECK-NEXT: %s.f, metadata !12, metadata !DIExpression(DW_OP_LLVM_fragment, 32, 16))
; CHECK-NEXT: %s.i, metadata !13, metadata !DIExpression(DW_OP_LLVM_fragment, 64, 32))
; CHECK-NEXT: %s.f, metadata !13, metadata !DIExpression(DW_OP_LLVM_fragment, 96, 32))
; CHECK-NEXT: %s.i, metadata !13, metadata !DIExpression(DW_OP_plus_uconst, 4, DW_OP_LLVM_fragment, 128, 32))
; CHECK-NEXT: ret void
define void @f() !dbg !3 {
  %w = alloca %Woven
  %one = alloca { i32 }
  %s = alloca %S
  call void @llvm.dbg.declare(metadata %Woven* %w, metadata !10, metadata !DIExpression()), !dbg !4
  call void @llvm.dbg.declare(metadata { i32 }* %one, metadata !11, metadata !DIExpression()), !dbg !4
  call void @llvm.dbg.declare(metadata %S* %s, metadata !12, metadata !DIExpression()), !dbg !4
  call void @llvm.dbg.declare(metadata %S* %s, metadata !13, metadata !DIExpression(DW_OP_LLVM_fragment, 64, 96)), !dbg !4
  ret void
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DIBasicType(name: "four", size: 32, encoding: DW_ATE_signed)
!6 = !DIBasicType(name: "six", size: 48, encoding: DW_ATE_signed)
!7 = !DIBasicType(name: "twelve", size: 96, encoding: DW_ATE_signed)
!8 = !DIBasicType(name: "twenty", size: 160, encoding: DW_ATE_signed)
!10 = !DILocalVariable(name: "woven", scope: !3, type: !8)
!11 = !DILocalVariable(name: "single", scope: !3, type: !5)
!12 = !DILocalVariable(name: "short", scope: !3, type: !6)
!13 = !DILocalVariable(name: "larger", scope: !3, type: !8)
