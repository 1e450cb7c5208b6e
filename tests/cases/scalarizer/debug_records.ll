; PASSES: scalarizer
; LLVM: 19 22

; CHECK-LABEL: @variables(
; CHECK: %sum.i0 = add i32 %a.i0, %a.i0, !dbg !9
; CHECK-NEXT: %sum.i3 = add i32 %a.i3, %a.i3, !dbg !9
; CHECK-NEXT: i32 %sum.i0, {{.*}}!6, {{.*}}(DW_OP_LLVM_fragment, 0, 32)
; CHECK-NEXT: i32 undef, {{.*}}!6, {{.*}}(DW_OP_LLVM_fragment, 32, 64)
; CHECK-NEXT: i32 %sum.i3, {{.*}}!6, {{.*}}(DW_OP_LLVM_fragment, 96, 32)
; A note that is a fragment already.
; CHECK-NEXT: i32 %sum.i0, {{.*}}!7, {{.*}}(DW_OP_LLVM_fragment, 128, 32)
; CHECK-NEXT: i32 undef, {{.*}}!7, {{.*}}(DW_OP_LLVM_fragment, 160, 64)
; CHECK-NEXT: i32 %sum.i3, {{.*}}!7, {{.*}}(DW_OP_LLVM_fragment, 224, 32)
; A variable of one lane, which a fragment may not cover whole.
; CHECK-NEXT: i32 %sum.i0, {{.*}}!8, {{.*}}!DIExpression()
; An expression of the whole vector.
; CHECK-NEXT: <4 x i32> undef, {{.*}}!6, {{.*}}DW_OP_plus_uconst
; CHECK-NEXT: i32 %sum.i3, {{.*}}!8, {{.*}}!DIExpression()
; CHECK-NEXT: %r = xor i32 %sum.i0, %sum.i3
define i32 @variables(<4 x i32> %a) !dbg !3 {
  %sum = add <4 x i32> %a, %a, !dbg !9
    #dbg_value(<4 x i32> %sum, !6, !DIExpression(), !9)
    #dbg_value(<4 x i32> %sum, !7, !DIExpression(DW_OP_LLVM_fragment, 128, 128), !9)
    #dbg_value(<4 x i32> %sum, !8, !DIExpression(), !9)
    #dbg_value(<4 x i32> %sum, !6, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !9)
  %x = extractelement <4 x i32> %sum, i32 0
  %y = extractelement <4 x i32> %sum, i32 3
    #dbg_value(i32 %y, !8, !DIExpression(), !9)
  %r = xor i32 %x, %y
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "variables.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "variables", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "four, size: 8", scope: !3, type: !10)
!7 = !DILocalVariable(name: "eight", scope: !3, type: !12)
!8 = !DILocalVariable(name: "one", scope: !3, type: !5)
!9 = !DILocation(line: 1, scope: !3)
!10 = !DIDerivedType(tag: DW_TAG_typedef, name: "int4", baseType: !11)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !5, size: 128, elements: !{!DISubrange(count: 4)})
!12 = !DICompositeType(tag: DW_TAG_array_type, baseType: !5, size: 256, elements: !{!DISubrange(count: 8)})
