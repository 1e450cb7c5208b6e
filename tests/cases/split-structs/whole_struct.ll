; Loads, stores, copies and fills of a whole struct are done in parts. A copy carries the padding too.
; PASSES: split-structs
; LLVM: 15 22
; REMARK: %volatile stays whole: an access spans members that would part, and cannot be done in parts
; REMARK: %volatile_copy stays whole: an access spans
; REMARK: %shifted stays whole: an access spans members that would part, and may overlap itself
; REMARK: %some stays whole: an access spans

%P = type { i8, float }

; CHECK-LABEL: @padding_may_hold_data
; CHECK: %s.pad = alloca [3 x i8]
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 4 %s.pad, ptr %in.1, i64 3, i1 false){{$}}
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr %out.1, ptr align 4 %s.pad, i64 3, i1 false){{$}}
define void @padding_may_hold_data(ptr %in, ptr %out) {
  %s = alloca %P, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 dereferenceable(8) %s, ptr align 4 %in, i64 8, i1 false), !tbaa.struct !0
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %s, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @unread_padding_goes
; CHECK-NEXT: %s.i = alloca i8
; CHECK-NEXT: %s.f = alloca float
; CHECK-NEXT: call void @llvm.memset.p0.i64(ptr align 4 %s.i, i8 %x, i64 1, i1 false)
; CHECK-NEXT: call void @llvm.memset.p0.i64(ptr align 4 %s.f, i8 %x, i64 4, i1 false)
; CHECK-NEXT: %v.1 = load float, ptr %s.f, align 4
; CHECK-NEXT: ret float %v.1
define float @unread_padding_goes(i8 %x) {
  %s = alloca %P, align 4
  call void @llvm.memset.p0.i64(ptr %s, i8 %x, i64 8, i1 false)
  %v = load %P, ptr %s
  %r = extractvalue %P %v, 1
  ret float %r
}

; CHECK-LABEL: @values
; CHECK: store i8 3, ptr %s.i
; CHECK-NEXT: store float %x, ptr %s.f
; CHECK-NEXT: %r.0 = load i8, ptr %s.i
; CHECK: %r.1 = load float, ptr %s.f
define %P @values(float %x) {
  %s = alloca %P
  %v = insertvalue %P { i8 3, float 0.0 }, float %x, 1
  store %P %v, ptr %s
  %r = load %P, ptr %s
  ret %P %r
}

; CHECK-LABEL: @an_undefined_index_picks_one_element
; CHECK: %i.fr = freeze i64 %i
; CHECK: getelementptr inbounds [2 x i8], ptr %all.i, i32 0, i64 %i.fr
; CHECK: getelementptr inbounds [2 x float], ptr %all.f, i32 0, i64 %i.fr
define i8 @an_undefined_index_picks_one_element(i64 %n, %P %v) {
  %all = alloca [2 x %P]
  store [2 x %P] zeroinitializer, ptr %all
  %i = and i64 %n, 1
  %p = getelementptr %P, ptr %all, i64 %i
  store %P %v, ptr %p
  %r = load i8, ptr %all
  ret i8 %r
}

; CHECK-LABEL: @refused
; CHECK-COUNT-4: = alloca %P{{$}}
define void @refused(ptr %in, i64 %n) {
  %volatile = alloca %P
  %volatile_copy = alloca %P
  %shifted = alloca %P
  %some = alloca %P
  store volatile %P zeroinitializer, ptr %volatile
  call void @llvm.memcpy.p0.p0.i64(ptr %volatile_copy, ptr %in, i64 8, i1 true)
  %next = getelementptr i8, ptr %shifted, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %shifted, i64 7, i1 false)
  %length = and i64 %n, 7
  call void @llvm.memset.p0.i64(ptr %some, i8 0, i64 %length, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

!0 = !{i64 0, i64 1, !1, i64 4, i64 4, !1}
!1 = !{!2, !2, i64 0}
!2 = !{!"any", !3, i64 0}
!3 = !{!"root"}
