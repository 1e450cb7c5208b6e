; Lanes of the pass-through, the data and the pointers that cannot matter.
; PASSES: demanded

; CHECK-LABEL: @pass_through_of_enabled_lanes(
; CHECK-NEXT: %r = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr %p, i32 1, <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i8> <i8 poison, i8 2, i8 poison, i8 4>)
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @pass_through_of_enabled_lanes(ptr %p) {
  %r = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr %p, i32 1, <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i8> <i8 1, i8 2, i8 3, i8 4>)
  ret <4 x i8> %r
}

; CHECK-LABEL: @pass_through_of_unread_lanes(
; CHECK-NEXT: %n = insertelement <4 x i1> %m, i1 false, i32 1
; CHECK-NEXT: %l = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr %p, i32 1, <4 x i1> %n, <4 x i8> %v)
; CHECK-NEXT: %r = extractelement <4 x i8> %l, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @pass_through_of_unread_lanes(ptr %p, <4 x i1> %m, <4 x i8> %v, i8 %x) {
  %a = insertelement <4 x i8> %v, i8 %x, i32 1
  %n = insertelement <4 x i1> %m, i1 false, i32 1
  %l = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr %p, i32 1, <4 x i1> %n, <4 x i8> %a)
  %r = extractelement <4 x i8> %l, i32 0
  ret i8 %r
}

; CHECK-LABEL: @only_disabled_lanes_are_read(
; CHECK-NEXT: %r = extractelement <4 x i8> %v, i32 1
; CHECK-NEXT: ret i8 %r
define i8 @only_disabled_lanes_are_read(ptr %p, <4 x i8> %v) {
  %l = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr %p, i32 1, <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i8> %v)
  %r = extractelement <4 x i8> %l, i32 1
  ret i8 %r
}

; CHECK-LABEL: @only_pointers_of_disabled_lanes_go(
; CHECK-NEXT: %b = insertelement <4 x ptr> %v, ptr %q, i32 2
; CHECK-NEXT: %l = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> %b, i32 1, <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i8> poison)
; CHECK-NEXT: %r = extractelement <4 x i8> %l, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @only_pointers_of_disabled_lanes_go(<4 x ptr> %v, ptr %p, ptr %q) {
  %a = insertelement <4 x ptr> %v, ptr %p, i32 1
  %b = insertelement <4 x ptr> %a, ptr %q, i32 2
  %l = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> %b, i32 1, <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i8> zeroinitializer)
  %r = extractelement <4 x i8> %l, i32 0
  ret i8 %r
}

; CHECK-LABEL: @stored_lanes(
; CHECK-NEXT: call void @llvm.masked.store.v4i8.p0(<4 x i8> %v, ptr %p, i32 1, <4 x i1> <i1 true, i1 false, i1 true, i1 false>)
; CHECK-NEXT: ret void
define void @stored_lanes(ptr %p, <4 x i8> %v, i8 %x) {
  %a = insertelement <4 x i8> %v, i8 %x, i32 1
  call void @llvm.masked.store.v4i8.p0(<4 x i8> noundef %a, ptr %p, i32 1, <4 x i1> <i1 true, i1 false, i1 true, i1 false>)
  ret void
}

; CHECK-LABEL: @scattered_lanes(
; CHECK-NEXT: call void @llvm.masked.scatter.v4i8.v4p0(<4 x i8> <i8 1, i8 poison, i8 3, i8 poison>, <4 x ptr> %v, i32 1, <4 x i1> <i1 true, i1 false, i1 true, i1 false>)
; CHECK-NEXT: ret void
define void @scattered_lanes(<4 x ptr> %v, ptr %p) {
  %a = insertelement <4 x ptr> %v, ptr %p, i32 3
  call void @llvm.masked.scatter.v4i8.v4p0(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x ptr> %a, i32 1, <4 x i1> <i1 true, i1 false, i1 true, i1 false>)
  ret void
}

; CHECK-LABEL: @expanded_lanes(
; CHECK-NEXT: %r = call <4 x i8> @llvm.masked.expandload.v4i8(ptr %p, <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i8> <i8 poison, i8 2, i8 poison, i8 4>)
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @expanded_lanes(ptr %p) {
  %r = call <4 x i8> @llvm.masked.expandload.v4i8(ptr %p, <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i8> <i8 1, i8 2, i8 3, i8 4>)
  ret <4 x i8> %r
}

; CHECK-LABEL: @compressed_lanes(
; CHECK-NEXT: call void @llvm.masked.compressstore.v4i8(<4 x i8> <i8 1, i8 poison, i8 3, i8 poison>, ptr %p, <4 x i1> <i1 true, i1 false, i1 true, i1 false>)
; CHECK-NEXT: ret void
define void @compressed_lanes(ptr %p) {
  call void @llvm.masked.compressstore.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr %p, <4 x i1> <i1 true, i1 false, i1 true, i1 false>)
  ret void
}

; CHECK-LABEL: @undef_mask_lane_may_be_on(
; CHECK-NEXT: call void @llvm.masked.store.v4i8.p0(<4 x i8> <i8 1, i8 poison, i8 3, i8 4>, ptr %p, i32 1, <4 x i1> <i1 undef, i1 false, i1 true, i1 true>)
; CHECK-NEXT: ret void
define void @undef_mask_lane_may_be_on(ptr %p) {
  call void @llvm.masked.store.v4i8.p0(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr %p, i32 1, <4 x i1> <i1 undef, i1 false, i1 true, i1 true>)
  ret void
}

; CHECK-LABEL: @data_of_a_computed_mask_lane_stays(
; CHECK: %a = insertelement <2 x i8> %v, i8 %x, i32 1
; CHECK-NEXT: call void @llvm.masked.store.v2i8.p0(<2 x i8> %a,
define void @data_of_a_computed_mask_lane_stays(<2 x i1> %m, ptr %p, <2 x i8> %v, i8 %x) {
  %may.be.poison = and <2 x i1> %m, <i1 true, i1 false>
  %a = insertelement <2 x i8> %v, i8 %x, i32 1
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %a, ptr %p, i32 1, <2 x i1> %may.be.poison)
  ret void
}

; CHECK-LABEL: @pointer_of_a_computed_mask_lane_stays(
; CHECK: %a = insertelement <2 x ptr> %v, ptr %p, i32 1
; CHECK-NEXT: %r = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %a,
define <2 x i8> @pointer_of_a_computed_mask_lane_stays(<2 x i1> %m, <2 x ptr> %v, ptr %p) {
  %may.be.poison = and <2 x i1> %m, <i1 true, i1 false>
  %a = insertelement <2 x ptr> %v, ptr %p, i32 1
  %r = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %a, i32 1, <2 x i1> %may.be.poison, <2 x i8> zeroinitializer)
  ret <2 x i8> %r
}
