; Accesses within one object.

; Constant distances.
define void @constant(ptr %a) {
  ;; alias %a %next = no constant_distance
  ;; alias %a %inside = partial constant_distance
  ;; alias %a %same = must constant_distance
entry:
  store i32 0, ptr %a
  %next = getelementptr inbounds i8, ptr %a, i64 4
  store i32 0, ptr %next
  %inside = getelementptr inbounds i8, ptr %a, i64 3
  store i32 0, ptr %inside
  %same = getelementptr inbounds i8, ptr %next, i64 -4
  store i32 0, ptr %same
  ret void
}

; Fields of two elements. Only without wrapping does a size of 12 keep its remainders.
define void @remainder(ptr %a, i64 %i, i64 %j) {
  ;; alias %x %y = no distance_remainder
  ;; alias %wrapping %y = none
entry:
  %x = getelementptr inbounds [3 x i32], ptr %a, i64 %i, i64 0
  %y = getelementptr inbounds [3 x i32], ptr %a, i64 %j, i64 1
  %wrapping = getelementptr [3 x i32], ptr %a, i64 %i, i64 0
  store i32 0, ptr %x
  store i32 0, ptr %y
  store i32 0, ptr %wrapping
  ret void
}

; An index that is not negative stays behind the header.
define void @range(ptr %a, i32 %i) {
  ;; alias %a %after = no distance_range
  ;; alias %a %anywhere = none
entry:
  store i32 0, ptr %a
  %items = getelementptr i8, ptr %a, i64 4
  %wide = zext i32 %i to i64
  %after = getelementptr i32, ptr %items, i64 %wide
  store i32 0, ptr %after
  %anywhere = getelementptr i32, ptr %items, i32 %i
  store i32 0, ptr %anywhere
  ret void
}

; zext(x + 1) and zext(x) differ even if x + 1 wraps, but by too little for a wider access.
define void @neighbours(ptr %a, i8 %x) {
  ;; alias %p %q = no least_distance
  ;; alias %long %q = none
entry:
  %y = add i8 %x, 1
  %i = zext i8 %x to i64
  %j = zext i8 %y to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 0, ptr %q
  %long = getelementptr i32, ptr %a, i64 %i
  store i64 0, ptr %long
  ret void
}

; for (i = 0; i < n; i++) a[i] = a[n]; a[m] is not protected by the test.
define void @ordered(ptr %a, i32 %n, i32 %m) {
  ;; alias %p %last = no least_distance
  ;; alias %p %other = none
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 0, ptr %p
  %last = getelementptr inbounds i32, ptr %a, i32 %n
  %last.item = load i32, ptr %last
  %other = getelementptr inbounds i32, ptr %a, i32 %m
  %other.item = load i32, ptr %other
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; An index that a select chooses.
define void @chosen_index(ptr %a, i64 %i, i1 %c) {
  ;; alias %p %q = no every_alternative
  ;; alias %q %r = none
entry:
  %up = add i64 %i, 1
  %down = add i64 %i, -1
  %j = select i1 %c, i64 %up, i64 %down
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 0, ptr %q
  %r = getelementptr inbounds i32, ptr %a, i64 %up
  store i32 0, ptr %r
  ret void
}

; An unsigned offset only goes up.
define void @unsigned_offset(ptr %a, i64 %i) {
  ;; alias %a %p = no distance_range
  ;; alias %a %q = none
entry:
  store i32 0, ptr %a
  %behind = getelementptr nuw i8, ptr %a, i64 4
  %p = getelementptr nuw i8, ptr %behind, i64 %i
  store i32 0, ptr %p
  %q = getelementptr i8, ptr %behind, i64 %i
  store i32 0, ptr %q
  ret void
}

; The guards put a whole row between the two, which no range of one value shows.
define void @ordered_by_guards(ptr %p, i8 %i, i8 %j, i8 %k) {
  ;; alias %low %high = no guarded_distance
  ;; alias %low %same = none
entry:
  %first = icmp slt i8 %i, %j
  %second = icmp sle i8 %j, %k
  %both = and i1 %first, %second
  br i1 %both, label %body, label %done
body:
  %low = getelementptr i8, ptr %p, i8 %i
  %high = getelementptr i8, ptr %p, i8 %k
  %twice = shl i8 %k, 1
  %same = getelementptr i8, ptr %p, i8 %twice
  store i8 0, ptr %low
  store i8 0, ptr %high
  store i8 0, ptr %same
  br label %done
done:
  ret void
}
