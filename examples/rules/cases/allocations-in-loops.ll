; rules: ../allocations-in-loops.ascent

declare ptr @malloc(i64)
declare void @log()

define void @grow(i1 %again) {
  ;; finding allocation-in-loop = none
  %memory = call ptr @malloc(i64 8)
  call void @push()
  ret void
}

define void @push() {
  call void @grow(i1 false)
  ret void
}

define void @fill(i64 %n) {
  ;; finding allocation-in-loop = push() may allocate in loop #1 over %i, at call depth 3
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @push()
  call void @log()
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
