; Demand moves through inserts, extracts, shuffles and intrinsics lane by lane.
; PASSES: demanded

; CHECK-LABEL: @each_lane_has_its_own_mask(
; CHECK-NEXT: %r = and <2 x i16> %x, <i16 255, i16 -256>
; CHECK-NEXT: ret <2 x i16> %r
define <2 x i16> @each_lane_has_its_own_mask(<2 x i16> %x) {
  %o = or <2 x i16> %x, <i16 -256, i16 255>
  %r = and <2 x i16> %o, <i16 255, i16 -256>
  ret <2 x i16> %r
}

; CHECK-LABEL: @bits_cross_shuffles_and_bitcasts(
; CHECK-NEXT: %s = shufflevector <2 x i16> %x, <2 x i16> poison, <2 x i32> <i32 1, i32 poison>
; CHECK-NEXT: %b = bitcast <2 x i16> %s to <4 x i8>
; CHECK-NEXT: %r = extractelement <4 x i8> %b, i32 1
; CHECK-NEXT: ret i8 %r
define i8 @bits_cross_shuffles_and_bitcasts(<2 x i16> %x) {
  %o = or <2 x i16> %x, <i16 -256, i16 255>
  %s = shufflevector <2 x i16> %o, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %b = bitcast <2 x i16> %s to <4 x i8>
  %r = extractelement <4 x i8> %b, i32 1
  ret i8 %r
}

; CHECK-LABEL: @overwritten_insert(
; CHECK-NEXT: %r = insertelement <4 x i8> %v, i8 %y, i32 1
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @overwritten_insert(<4 x i8> %v, i8 %x, i8 %y) {
  %a = insertelement <4 x i8> %v, i8 %x, i32 1
  %r = insertelement <4 x i8> %a, i8 %y, i32 1
  ret <4 x i8> %r
}

; CHECK-LABEL: @insert_out_of_range(
; CHECK-NEXT: ret <4 x i8> %v
define <4 x i8> @insert_out_of_range(<4 x i8> %v, i8 %x) {
  %r = insertelement <4 x i8> %v, i8 %x, i8 -1
  ret <4 x i8> %r
}

; CHECK-LABEL: @index_true_is_one(
; CHECK-NEXT: ret i8 %x
define i8 @index_true_is_one(<4 x i8> %v, i8 %x) {
  %a = insertelement <4 x i8> %v, i8 %x, i1 true
  %r = extractelement <4 x i8> %a, i32 1
  ret i8 %r
}

; CHECK-LABEL: @variable_insert_passes_demand(
; CHECK-NEXT: %b = insertelement <4 x i8> %v, i8 %x, i32 %n
; CHECK-NEXT: %r = extractelement <4 x i8> %b, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @variable_insert_passes_demand(<4 x i8> %v, i8 %x, i32 %n) {
  %a = insertelement <4 x i8> %v, i8 7, i32 2
  %b = insertelement <4 x i8> %a, i8 %x, i32 %n
  %r = extractelement <4 x i8> %b, i32 0
  ret i8 %r
}

; CHECK-LABEL: @bounded_index_reads_some_lanes(
; CHECK-NEXT: %i = and i32 %n, 1
; CHECK-NEXT: %r = extractelement <4 x i8> %v, i32 %i
; CHECK-NEXT: ret i8 %r
define i8 @bounded_index_reads_some_lanes(<4 x i8> %v, i8 %x, i32 %n) {
  %a = insertelement <4 x i8> %v, i8 %x, i32 2
  %i = and i32 %n, 1
  %r = extractelement <4 x i8> %a, i32 %i
  ret i8 %r
}

; CHECK-LABEL: @lane_put_back(
; CHECK-NEXT: ret <4 x i8> %v
define <4 x i8> @lane_put_back(<4 x i8> %v) {
  %e = extractelement <4 x i8> %v, i32 2
  %r = insertelement <4 x i8> %v, i8 %e, i32 2
  ret <4 x i8> %r
}

; CHECK-LABEL: @extract_at_origin(
; CHECK-NEXT: %r = extractelement <4 x i8> %w, i32 2
; CHECK-NEXT: ret i8 %r
define i8 @extract_at_origin(<4 x i8> %v, <4 x i8> %w) {
  %s = shufflevector <4 x i8> %v, <4 x i8> %w, <2 x i32> <i32 0, i32 6>
  %r = extractelement <2 x i8> %s, i32 1
  ret i8 %r
}

; CHECK-LABEL: @extract_of_bitcast(
; CHECK-NEXT: %r = bitcast float %x to i32
; CHECK-NEXT: ret i32 %r
define i32 @extract_of_bitcast(<2 x float> %v, float %x) {
  %a = insertelement <2 x float> %v, float %x, i32 0
  %b = bitcast <2 x float> %a to <2 x i32>
  %r = extractelement <2 x i32> %b, i32 0
  ret i32 %r
}

; CHECK-LABEL: @extract_of_constant(
; CHECK-NEXT: ret float 2.0
define float @extract_of_constant() {
  %r = extractelement <2 x float> <float 1.0, float 2.0>, i32 1
  ret float %r
}

; CHECK-LABEL: @identity_on_live_lanes(
; CHECK-NEXT: %r = insertelement <4 x i8> %v, i8 0, i32 2
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @identity_on_live_lanes(<4 x i8> %v, <4 x i8> %w) {
  %s = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 0, i32 1, i32 7, i32 3>
  %r = insertelement <4 x i8> %s, i8 0, i32 2
  ret <4 x i8> %r
}

; CHECK-LABEL: @shuffle_and_back(
; CHECK-NEXT: ret <4 x i8> %v
define <4 x i8> @shuffle_and_back(<4 x i8> %v) {
  %a = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i8> %r
}

; CHECK-LABEL: @shuffle_to_insert(
; CHECK-NEXT: %r = insertelement <4 x i8> %v, i8 3, i32 1
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @shuffle_to_insert(<4 x i8> %v) {
  %r = shufflevector <4 x i8> %v, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i32> <i32 0, i32 6, i32 2, i32 3>
  ret <4 x i8> %r
}

; CHECK-LABEL: @shuffle_of_insert(
; CHECK-NEXT: %r = insertelement <4 x i8> %v, i8 %x, i32 2
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @shuffle_of_insert(<4 x i8> %v, i8 %x) {
  %a = insertelement <4 x i8> poison, i8 %x, i32 0
  %r = shufflevector <4 x i8> %v, <4 x i8> %a, <4 x i32> <i32 0, i32 1, i32 4, i32 3>
  ret <4 x i8> %r
}

; CHECK-LABEL: @shuffle_of_widening(
; CHECK-NEXT: %r = shufflevector <2 x i8> %v, <2 x i8> poison, <4 x i32> <i32 1, i32 0, i32 0, i32 1>
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @shuffle_of_widening(<2 x i8> %v) {
  %a = shufflevector <2 x i8> %v, <2 x i8> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %r = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 0, i32 1>
  ret <4 x i8> %r
}

; CHECK-LABEL: @unread_mask_lanes(
; CHECK-NEXT: %s = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 poison, i32 2>
; CHECK-NEXT: %r = insertelement <4 x i8> %s, i8 0, i32 2
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @unread_mask_lanes(<4 x i8> %v, <4 x i8> %w) {
  %s = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 1, i32 0, i32 7, i32 2>
  %r = insertelement <4 x i8> %s, i8 0, i32 2
  ret <4 x i8> %r
}

; CHECK-LABEL: @splat_reads_one_lane(
; CHECK-NEXT: %a = insertelement <4 x i8> poison, i8 %x, i32 0
; CHECK-NEXT: %r = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> zeroinitializer
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @splat_reads_one_lane(<4 x i8> %v, <4 x i8> %w, i8 %x) {
  %a = insertelement <4 x i8> %v, i8 %x, i32 0
  %r = shufflevector <4 x i8> %a, <4 x i8> %w, <4 x i32> zeroinitializer
  ret <4 x i8> %r
}

; CHECK-LABEL: @undef_lane_is_not_made_poison(
; CHECK-NEXT: %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 1, i32 2>
; CHECK-NEXT: ret <2 x i8> %r
define <2 x i8> @undef_lane_is_not_made_poison(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 1, i32 2>
  ret <2 x i8> %r
}

; CHECK-LABEL: @constant_condition_narrows_arms(
; CHECK-NEXT: %r = select <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i8> %v, <4 x i8> <i8 poison, i8 2, i8 poison, i8 4>
; CHECK-NEXT: ret <4 x i8> %r
define <4 x i8> @constant_condition_narrows_arms(<4 x i8> %v, <4 x i8> %w, i8 %x) {
  %a = insertelement <4 x i8> %v, i8 %x, i32 1
  %r = select <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i8> %a, <4 x i8> <i8 1, i8 2, i8 3, i8 4>
  ret <4 x i8> %r
}

; CHECK-LABEL: @undef_condition_reads_both_arms(
; CHECK-NEXT: %b = insertelement <2 x i8> %w, i8 %x, i32 0
; CHECK-NEXT: %r = select <2 x i1> <i1 undef, i1 false>, <2 x i8> %v, <2 x i8> %b
; CHECK-NEXT: ret <2 x i8> %r
define <2 x i8> @undef_condition_reads_both_arms(<2 x i8> %v, <2 x i8> %w, i8 %x) {
  %b = insertelement <2 x i8> %w, i8 %x, i32 0
  %r = select <2 x i1> <i1 undef, i1 false>, <2 x i8> %v, <2 x i8> %b
  ret <2 x i8> %r
}

; CHECK-LABEL: @condition_loses_lanes(
; CHECK-NEXT: %s = select <4 x i1> %c, <4 x i8> %v, <4 x i8> %w
; CHECK-NEXT: %r = extractelement <4 x i8> %s, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @condition_loses_lanes(<4 x i1> %c, i1 %x, <4 x i8> %v, <4 x i8> %w) {
  %a = insertelement <4 x i1> %c, i1 %x, i32 3
  %s = select <4 x i1> %a, <4 x i8> %v, <4 x i8> %w
  %r = extractelement <4 x i8> %s, i32 0
  ret i8 %r
}

; CHECK-LABEL: @floats_and_casts(
; CHECK-NEXT: %m = fmul nnan <2 x float> %v, <float 2.0, float poison>
; CHECK-NEXT: %e = fpext <2 x float> %m to <2 x double>
; CHECK-NEXT: %r = extractelement <2 x double> %e, i32 0
; CHECK-NEXT: ret double %r
define double @floats_and_casts(<2 x float> %v, float %x) {
  %a = insertelement <2 x float> %v, float %x, i32 1
  %m = fmul nnan <2 x float> %a, <float 2.0, float 3.0>
  %e = fpext <2 x float> %m to <2 x double>
  %r = extractelement <2 x double> %e, i32 0
  ret double %r
}

; CHECK-LABEL: @extended_undef_is_not_undef(
; CHECK-NEXT: %a = insertelement <2 x float> undef, float %x, i32 0
; CHECK-NEXT: %e = fpext <2 x float> %a to <2 x double>
; CHECK-NEXT: %r = shufflevector <2 x double> %e, <2 x double> poison, <2 x i32> <i32 1, i32 0>
; CHECK-NEXT: ret <2 x double> %r
define <2 x double> @extended_undef_is_not_undef(float %x) {
  %a = insertelement <2 x float> undef, float %x, i32 0
  %e = fpext <2 x float> %a to <2 x double>
  %r = shufflevector <2 x double> %e, <2 x double> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x double> %r
}

; CHECK-LABEL: @scalar_exponent_is_shared(
; CHECK-NEXT: %p = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %v, i32 %n)
; CHECK-NEXT: %r = extractelement <2 x float> %p, i32 1
; CHECK-NEXT: ret float %r
define float @scalar_exponent_is_shared(<2 x float> %v, float %x, i32 %n) {
  %a = insertelement <2 x float> %v, float %x, i32 0
  %p = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %a, i32 %n)
  %r = extractelement <2 x float> %p, i32 1
  ret float %r
}

; CHECK-LABEL: @struct_of_vectors_reads_all(
; CHECK-NEXT: %a = insertelement <2 x i8> %v, i8 %x, i32 0
; CHECK-NEXT: %p = call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> %a, <2 x i8> %v)
; CHECK-NEXT: %s = extractvalue { <2 x i8>, <2 x i1> } %p, 0
; CHECK-NEXT: %r = extractelement <2 x i8> %s, i32 1
; CHECK-NEXT: ret i8 %r
define i8 @struct_of_vectors_reads_all(<2 x i8> %v, i8 %x) {
  %a = insertelement <2 x i8> %v, i8 %x, i32 0
  %p = call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> %a, <2 x i8> %v)
  %s = extractvalue { <2 x i8>, <2 x i1> } %p, 0
  %r = extractelement <2 x i8> %s, i32 1
  ret i8 %r
}

; CHECK-LABEL: @addresses(
; CHECK-NEXT: %g = getelementptr i32, ptr %p, <2 x i64> <i64 poison, i64 2>
; CHECK-NEXT: %r = extractelement <2 x ptr> %g, i32 1
; CHECK-NEXT: ret ptr %r
define ptr @addresses(ptr %p) {
  %g = getelementptr i32, ptr %p, <2 x i64> <i64 1, i64 2>
  %r = extractelement <2 x ptr> %g, i32 1
  ret ptr %r
}

; CHECK-LABEL: @struct_indices_stay(
; CHECK-NEXT: %g = getelementptr { i8, i8 }, <2 x ptr> %p, <2 x i64> <i64 1, i64 2>, <2 x i32> <i32 1, i32 1>
; CHECK-NEXT: %r = extractelement <2 x ptr> %g, i32 1
; CHECK-NEXT: ret ptr %r
define ptr @struct_indices_stay(<2 x ptr> %p) {
  %g = getelementptr { i8, i8 }, <2 x ptr> %p, <2 x i64> <i64 1, i64 2>, <2 x i32> <i32 1, i32 1>
  %r = extractelement <2 x ptr> %g, i32 1
  ret ptr %r
}

; CHECK-LABEL: @divisor_stays(
; CHECK-NEXT: %d = udiv <2 x i8> %v, <i8 3, i8 5>
; CHECK-NEXT: %r = extractelement <2 x i8> %d, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @divisor_stays(<2 x i8> %v, i8 %x) {
  %a = insertelement <2 x i8> %v, i8 %x, i32 1
  %d = udiv <2 x i8> %a, <i8 3, i8 5>
  %r = extractelement <2 x i8> %d, i32 0
  ret i8 %r
}

; CHECK-LABEL: @shuffled_divisor_stays(
; CHECK-NEXT: %s = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
; CHECK-NEXT: %d = urem <2 x i8> %v, %s
; CHECK-NEXT: %r = extractelement <2 x i8> %d, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @shuffled_divisor_stays(<2 x i8> %v, <2 x i8> %w) {
  %s = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %d = urem <2 x i8> %v, %s
  %r = extractelement <2 x i8> %d, i32 0
  ret i8 %r
}

; CHECK-LABEL: @signed_dividend_stays(
; CHECK-NEXT: %a = insertelement <2 x i8> %v, i8 1, i32 1
; CHECK-NEXT: %d = sdiv <2 x i8> %a, %w
; CHECK-NEXT: %r = extractelement <2 x i8> %d, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @signed_dividend_stays(<2 x i8> %v, <2 x i8> %w) {
  %a = insertelement <2 x i8> %v, i8 1, i32 1
  %d = sdiv <2 x i8> %a, %w
  %r = extractelement <2 x i8> %d, i32 0
  ret i8 %r
}

; CHECK-LABEL: @unread_half_of_a_word_is_not_poison(
; CHECK-NEXT: %a = insertelement <2 x i8> poison, i8 %x, i32 0
; CHECK-NEXT: %b = insertelement <2 x i8> %a, i8 0, i32 1
; CHECK-NEXT: %w = bitcast <2 x i8> %b to i16
; CHECK-NEXT: ret i16 %w
define i16 @unread_half_of_a_word_is_not_poison(i8 %x, i8 %y) {
  %a = insertelement <2 x i8> poison, i8 %x, i32 0
  %b = insertelement <2 x i8> %a, i8 %y, i32 1
  %w = bitcast <2 x i8> %b to i16
  %r = and i16 %w, 255
  ret i16 %r
}

; CHECK-LABEL: @poison_does_not_spread_through_a_bitcast(
; CHECK-NEXT: %a = add <2 x i8> %v, <i8 1, i8 1>
; CHECK-NEXT: %w = bitcast <2 x i8> %a to i16
; CHECK-NEXT: %r = and i16 %w, 255
; CHECK-NEXT: ret i16 %r
define i16 @poison_does_not_spread_through_a_bitcast(<2 x i8> %v) {
  %m = and <2 x i8> %v, <i8 -1, i8 15>
  %a = add nuw <2 x i8> %m, <i8 1, i8 1>
  %w = bitcast <2 x i8> %a to i16
  %r = and i16 %w, 255
  ret i16 %r
}

; CHECK-LABEL: @sibling_with_more_flags_is_not_taken(
; CHECK-NEXT: %a = add nsw <2 x i8> %v, <i8 1, i8 poison>
; CHECK-NEXT: store <2 x i8> %a, ptr %p
; CHECK-NEXT: %b = add <2 x i8> %v, <i8 1, i8 1>
; CHECK-NEXT: %r = extractelement <2 x i8> %b, i32 1
; CHECK-NEXT: ret i8 %r
define i8 @sibling_with_more_flags_is_not_taken(<2 x i8> %v, ptr %p) {
  %a = add nsw <2 x i8> %v, <i8 1, i8 poison>
  store <2 x i8> %a, ptr %p
  %b = add <2 x i8> %v, <i8 1, i8 1>
  %r = extractelement <2 x i8> %b, i32 1
  ret i8 %r
}

; CHECK-LABEL: @atomic_load_stays_whole(
; CHECK-NEXT: %l = load atomic <4 x i8>, ptr %p monotonic, align 4
; CHECK-NEXT: %r = extractelement <4 x i8> %l, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @atomic_load_stays_whole(ptr %p) {
  %l = load atomic <4 x i8>, ptr %p monotonic, align 4
  %r = extractelement <4 x i8> %l, i32 0
  ret i8 %r
}

; CHECK-LABEL: @scalable_vectors_stay(
; CHECK-NEXT: %a = insertelement <vscale x 2 x i8> %v, i8 %x, i32 1
; CHECK-NEXT: %r = extractelement <vscale x 2 x i8> %a, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @scalable_vectors_stay(<vscale x 2 x i8> %v, i8 %x) {
  %a = insertelement <vscale x 2 x i8> %v, i8 %x, i32 1
  %r = extractelement <vscale x 2 x i8> %a, i32 0
  ret i8 %r
}

; CHECK-LABEL: @undef_control_still_selects(
; CHECK-NEXT: %p = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %v, <4 x i32> <i32 undef, i32 1, i32 poison, i32 poison>)
; CHECK-NEXT: %r = shufflevector <4 x float> %p, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 poison, i32 poison>
; CHECK-NEXT: ret <4 x float> %r
define <4 x float> @undef_control_still_selects(<4 x float> %v) {
  %p = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %v, <4 x i32> <i32 undef, i32 1, i32 2, i32 3>)
  %r = shufflevector <4 x float> %p, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 poison, i32 poison>
  ret <4 x float> %r
}

; CHECK-LABEL: @unspecified_half_is_not_poison(
; CHECK-NEXT: %e = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %v, i8 3, i8 2)
; CHECK-NEXT: %r = extractelement <2 x i64> %e, i32 1
; CHECK-NEXT: ret i64 %r
define i64 @unspecified_half_is_not_poison(<2 x i64> %v) {
  %e = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %v, i8 3, i8 2)
  %r = extractelement <2 x i64> %e, i32 1
  ret i64 %r
}

; CHECK-LABEL: @zero_factor_keeps_the_other(
; CHECK-NEXT: %a = insertelement <4 x i32> poison, i32 %x, i32 0
; CHECK-NEXT: %p = call <2 x i64> @llvm.x86.sse2.pmulu.dq(<4 x i32> %a, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>)
; CHECK-NEXT: %r = extractelement <2 x i64> %p, i32 0
; CHECK-NEXT: ret i64 %r
define i64 @zero_factor_keeps_the_other(<4 x i32> %v, i32 %x) {
  %a = insertelement <4 x i32> %v, i32 %x, i32 0
  %p = call <2 x i64> @llvm.x86.sse2.pmulu.dq(<4 x i32> %a, <4 x i32> <i32 0, i32 1, i32 2, i32 3>)
  %r = extractelement <2 x i64> %p, i32 0
  ret i64 %r
}

; CHECK-LABEL: @scalar_operation_is_bypassed(
; CHECK-NEXT: %r = extractelement <4 x float> %v, i32 2
; CHECK-NEXT: ret float %r
define float @scalar_operation_is_bypassed(<4 x float> %v, <4 x float> %w) {
  %m = call <4 x float> @llvm.x86.sse.max.ss(<4 x float> %v, <4 x float> %w)
  %r = extractelement <4 x float> %m, i32 2
  ret float %r
}

; CHECK-LABEL: @half_of_addsub(
; CHECK-NEXT: %m = fsub <2 x double> %v, %w
; CHECK-NEXT: %r = extractelement <2 x double> %m, i32 0
; CHECK-NEXT: ret double %r
define double @half_of_addsub(<2 x double> %v, <2 x double> %w) {
  %m = call <2 x double> @llvm.x86.sse3.addsub.pd(<2 x double> %v, <2 x double> %w)
  %r = extractelement <2 x double> %m, i32 0
  ret double %r
}

; CHECK-LABEL: @sign_mask_reads_signs(
; CHECK-NEXT: %f = bitcast <4 x i32> %v to <4 x float>
; CHECK-NEXT: %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> %f)
; CHECK-NEXT: ret i32 %r
define i32 @sign_mask_reads_signs(<4 x i32> %v) {
  %o = or <4 x i32> %v, <i32 1, i32 2, i32 3, i32 4>
  %f = bitcast <4 x i32> %o to <4 x float>
  %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> %f)
  ret i32 %r
}
