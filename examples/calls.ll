; Small functions for the inliner, with work that is done twice once they are inlined.
define internal i32 @square(i32 noundef %x) {
  %product = mul nsw i32 %x, %x
  ret i32 %product
}

define internal i32 @clamp(i32 noundef %x) {
entry:
  %large = icmp sgt i32 %x, 255
  br i1 %large, label %limit, label %plain
limit:
  ret i32 255
plain:
  ret i32 %x
}

define i32 @energy(i32 noundef %a, i32 noundef %b) {
  %first = call i32 @square(i32 %a)
  %again = mul i32 %a, %a
  %second = call i32 @square(i32 %b)
  %both = add i32 %first, %second
  %same = add i32 %second, %first
  %sum = add i32 %both, %same
  %all = add i32 %sum, %again
  %clamped = call i32 @clamp(i32 %all)
  ret i32 %clamped
}
