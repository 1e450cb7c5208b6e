; Notes follow a retyped pointer, describe a constant vector lane by lane, and name no vector that is gone.
; PASSES: lower
; LLVM: 14 22

declare void @fill(i8*)

; CHECK-NOT: <2 x
; CHECK: %slot = alloca [2 x i32], align 8
; CHECK: @llvm.dbg.declare(metadata [2 x i32]* %slot, metadata !5, metadata !DIExpression())
; CHECK: @llvm.dbg.value(metadata i32 3, metadata !6, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 32))
; CHECK: @llvm.dbg.value(metadata i32 4, metadata !6, metadata !DIExpression(DW_OP_LLVM_fragment, 32, 32))
; CHECK: @llvm.dbg.value(metadata i1 undef, metadata !6, metadata !DIExpression())
; CHECK: @llvm.dbg.value(metadata !DIArgList([2 x i32]* %slot, i32 1), metadata !6,
; CHECK-NOT: <2 x
define void @f() !dbg !3 {
  %slot = alloca <2 x i32>
  call void @llvm.dbg.declare(metadata <2 x i32>* %slot, metadata !5, metadata !DIExpression()), !dbg !8
  call void @llvm.dbg.value(metadata <2 x i32> <i32 3, i32 4>, metadata !6, metadata !DIExpression()), !dbg !8
  call void @llvm.dbg.value(metadata <2 x i32> undef, metadata !6, metadata !DIExpression()), !dbg !8
  call void @llvm.dbg.value(metadata !DIArgList(<2 x i32>* %slot, i32 1), metadata !6, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !8
  %raw = bitcast <2 x i32>* %slot to i8*
  call void @fill(i8* %raw), !dbg !8
  ret void
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "slot", scope: !3, type: !7)
!6 = !DILocalVariable(name: "pair", scope: !3, type: !7)
!7 = !DIBasicType(name: "two", size: 64, encoding: DW_ATE_unsigned)
!8 = !DILocation(line: 1, scope: !3)
