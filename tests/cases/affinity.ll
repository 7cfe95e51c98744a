; How addresses move in loops.

; One access of each class.
define void @classes(ptr %a, i32 %n) {
  ;; class %row %inner = unit_stride 4
  ;; class %row %outer = symbolic_stride (4 * (sext i32 %n to i64))
  ;; class %fixed %inner = invariant 0
  ;; class %even %inner = constant_stride 8
  ;; class %square %inner = polynomial nonlinear %square
  ;; class %lookup %inner = indirect loaded_data %row.item
  ;; class %mixed %inner = irregular nonlinear %bits
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %start = mul nsw i32 %i, %n
  %index = add nsw i32 %start, %j
  %row = getelementptr inbounds i32, ptr %a, i32 %index
  %row.item = load i32, ptr %row
  %fixed = getelementptr inbounds i32, ptr %a, i32 %i
  %fixed.item = load i32, ptr %fixed
  %twice = shl nsw i32 %j, 1
  %even = getelementptr inbounds i32, ptr %a, i32 %twice
  %even.item = load i32, ptr %even
  %jj = mul nsw i32 %j, %j
  %square = getelementptr inbounds i32, ptr %a, i32 %jj
  %square.item = load i32, ptr %square
  %lookup = getelementptr inbounds i32, ptr %a, i32 %row.item
  %lookup.item = load i32, ptr %lookup
  %bits = xor i32 %i, %j
  %mixed = getelementptr inbounds i32, ptr %a, i32 %bits
  %mixed.item = load i32, ptr %mixed
  %j.next = add nsw i32 %j, 1
  %more.j = icmp slt i32 %j.next, %n
  br i1 %more.j, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  %more.i = icmp slt i32 %i.next, %n
  br i1 %more.i, label %outer, label %done
done:
  ret void
}

; Without flags, the narrow index may wrap.
define void @wrapping(ptr %a, i32 %n, i32 %k) {
  ;; class %p %inner = irregular may_wrap %p
  ;; hoped-address %p = {(%a + (4 * (sext i32 %k to i64))),+,4}<%inner> if {%k,+,1}<%inner> stays Signed
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %index = add i32 %k, %j
  %p = getelementptr inbounds i32, ptr %a, i32 %index
  %p.item = load i32, ptr %p
  %j.next = add nsw i32 %j, 1
  %more.j = icmp slt i32 %j.next, %n
  br i1 %more.j, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  %more.i = icmp slt i32 %i.next, %n
  br i1 %more.i, label %outer, label %done
done:
  ret void
}

; The count shows that this one does not.
define void @bounded(ptr %a, i32 %n) {
  ;; address %p = {%a,+,4}<%loop>
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %wide = zext i32 %i to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %wide
  %p.item = load i32, ptr %p
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

; Half of an even counter.
define void @halved(ptr %a, i32 %n) {
  ;; class %p %loop = unit_stride 4
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %half = sdiv i32 %i, 2
  %p = getelementptr inbounds i32, ptr %a, i32 %half
  %p.item = load i32, ptr %p
  %next = add nsw i32 %i, 2
  br label %loop
done:
  ret void
}

; Half of any counter.
define void @halved_unevenly(ptr %a, i32 %n) {
  ;; class %p %loop = irregular nonlinear %half
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %half = sdiv i32 %i, 2
  %p = getelementptr inbounds i32, ptr %a, i32 %half
  %p.item = load i32, ptr %p
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; After an inner loop without a count, nothing is known of its counter or of its other phis.
define void @after_a_search(ptr %a, ptr %flag) {
  ;; class %found %outer = irregular inner_loop %found
  ;; class %doubled %outer = irregular inner_loop %power
entry:
  br label %outer
outer:
  %row = phi i32 [ 0, %entry ], [ %next_row, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %next, %inner ]
  %power = phi i64 [ 1, %outer ], [ %twice, %inner ]
  %found = getelementptr i8, ptr %a, i64 %j
  %next = add i64 %j, 1
  %twice = shl i64 %power, 1
  %again = load volatile i1, ptr %flag
  br i1 %again, label %inner, label %latch
latch:
  store i8 0, ptr %found
  %doubled = getelementptr i8, ptr %a, i64 %power
  store i8 1, ptr %doubled
  %next_row = add i32 %row, 1
  %more = icmp ult i32 %next_row, 10
  br i1 %more, label %outer, label %done
done:
  ret void
}

; The step depends on the back edge that is taken.
define void @two_back_edges(ptr %a, ptr %flag) {
  ;; class %at %loop = irregular conditional_step %i
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %short, %loop ], [ %long, %latch ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 0, ptr %at
  %short = add i64 %i, 1
  %again = load volatile i1, ptr %flag
  br i1 %again, label %loop, label %latch
latch:
  %long = add i64 %i, 2
  br label %loop
}

; The powers of a sum have too many terms.
define void @too_many_terms(ptr %p, i64 %a, i64 %b, i64 %c, i64 %d) {
  ;; limits = expression_size
  ;; class %at %loop = irregular limit %sixteenth
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, 9
  br i1 %more, label %body, label %done
body:
  %ab = add i64 %a, %b
  %cd = add i64 %c, %d
  %four = add i64 %ab, %cd
  %sum = add i64 %four, %i
  %square = mul i64 %sum, %sum
  %fourth = mul i64 %square, %square
  %eighth = mul i64 %fourth, %fourth
  %sixteenth = mul i64 %eighth, %eighth
  %at = getelementptr i8, ptr %p, i64 %sixteenth
  store i8 0, ptr %at
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}
