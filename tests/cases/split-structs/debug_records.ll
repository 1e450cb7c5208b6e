; Records of each kind that describe memory follow it. A pointer to the struct no longer has a value.
; PASSES: split-structs
; LLVM: 19 22

%S = type { i32, float, i32 }

; CHECK: %s.i = alloca %S.i.split, align 4, !DIAssignID !20
; CHECK-NEXT: %s.f = alloca float, align 4, !DIAssignID !20
; CHECK-NEXT: #dbg_assign(i1 undef, !10, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !20, ptr %s.i, !DIExpression(), !4)
; CHECK-NEXT: #dbg_assign(i1 undef, !10, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !20, ptr %s.f, !DIExpression(), !4)
; CHECK-NEXT: #dbg_assign(i1 undef, !10, !DIExpression(DW_OP_LLVM_fragment, 64, 32), !20, ptr %s.i, !DIExpression(DW_OP_plus_uconst, 4), !4)
; CHECK-NEXT: #dbg_declare(ptr %s.f, !11, !DIExpression(), !4)
; CHECK: store i32 %x, ptr %p.split, align 4, !DIAssignID !21
; CHECK-NEXT: #dbg_assign(i32 %x, !10, !DIExpression(DW_OP_LLVM_fragment, 64, 32), !21, ptr %s.i, !DIExpression(DW_OP_plus_uconst, 4), !4)
; CHECK-NEXT: #dbg_value(ptr %s.i, !12, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_deref), !4)
; CHECK-NEXT: #dbg_value(ptr undef, !13, !DIExpression(), !4)
define void @f(i32 %x) !dbg !3 {
  %s = alloca %S, align 4, !DIAssignID !20
    #dbg_assign(i1 poison, !10, !DIExpression(), !20, ptr %s, !DIExpression(), !4)
    #dbg_declare(ptr %s, !11, !DIExpression(DW_OP_plus_uconst, 4), !4)
  %p = getelementptr i8, ptr %s, i64 8
  store i32 %x, ptr %p, align 4, !DIAssignID !21
    #dbg_assign(i32 %x, !10, !DIExpression(DW_OP_LLVM_fragment, 64, 32), !21, ptr %p, !DIExpression(), !4)
    #dbg_value(ptr %p, !12, !DIExpression(DW_OP_deref), !4)
    #dbg_value(ptr %s, !13, !DIExpression(), !4)
  ret void
}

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
!10 = !DILocalVariable(name: "tracked", scope: !3, type: !7)
!11 = !DILocalVariable(name: "member", scope: !3, type: !5)
!12 = !DILocalVariable(name: "pointee", scope: !3, type: !5)
!13 = !DILocalVariable(name: "pointer", scope: !3, type: !6)
!20 = distinct !DIAssignID()
!21 = distinct !DIAssignID()
