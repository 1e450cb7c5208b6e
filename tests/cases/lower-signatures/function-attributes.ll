; A pointer that becomes an argument leads to argument memory, and `allocsize` counts arguments.
; PASSES: lower
; LLVM: 16 22
; UNDECIDED: @peek alignstack is spelled in another way outside a group

; CHECK: define internal i8 @peek(ptr %s.0, i8 %s.1, i8 %s.2) nounwind alignstack(16) "kept"="yes" {
define internal i8 @peek({ ptr, <2 x i8> } %s) #0 {
  %p = extractvalue { ptr, <2 x i8> } %s, 0
  %x = load i8, ptr %p
  ret i8 %x
}

; CHECK: define internal ptr @allocate(i8 %v.i0, i8 %v.i1, i64 %size) #1 {
define internal ptr @allocate(<2 x i8> %v, i64 %size) allocsize(1) #1 {
  ret ptr null
}

; CHECK: call ptr @allocate(i8 0, i8 0, i64 4){{$}}
define ptr @caller() {
  %p = call ptr @allocate(<2 x i8> zeroinitializer, i64 4) allocsize(1)
  ret ptr %p
}

attributes #0 = { nounwind alignstack=16 memory(read, argmem: none) "kept"="yes" }
attributes #1 = { memory(argmem: read) "min-legal-vector-width"="16" }
