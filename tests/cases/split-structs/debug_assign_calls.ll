; LLVM 16 to 18 write an assignment as a call. A zero is as true of each part as of the whole.
; PASSES: split-structs
; LLVM: 16 22

; CHECK: store i32 0, ptr %s.i, align 4, !DIAssignID !20
; CHECK-NEXT: store float 0.000000e+00, ptr %s.f, align 4, !DIAssignID !20
; CHECK-NEXT: @llvm.dbg.assign(metadata i8 0, metadata !10, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 32), metadata !20, metadata ptr %s.i, metadata !DIExpression()), !dbg !4
; CHECK-NEXT: @llvm.dbg.assign(metadata i8 0, metadata !10, metadata !DIExpression(DW_OP_LLVM_fragment, 32, 16), metadata !20, metadata ptr %s.f, metadata !DIExpression()), !dbg !4
define void @f() !dbg !3 {
  %s = alloca { i32, float }, align 4
  store { i32, float } zeroinitializer, ptr %s, !DIAssignID !20
  call void @llvm.dbg.assign(metadata i8 0, metadata !10, metadata !DIExpression(), metadata !20, metadata ptr %s, metadata !DIExpression()), !dbg !4
  ret void
}

declare void @llvm.dbg.assign(metadata, metadata, metadata, metadata, metadata, metadata)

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
!10 = !DILocalVariable(name: "tracked", scope: !3, type: !6)
!20 = distinct !DIAssignID()
