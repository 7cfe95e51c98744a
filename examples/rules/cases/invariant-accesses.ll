; rules: ../invariant-accesses.ascent

define void @scale(ptr %a, ptr %b, i64 %n) {
  ;; finding invariant-access = load 4 B at %b has one address throughout loop #1 over %i; load it before the loop, if nothing there writes it
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %b
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @last(ptr %a, ptr %b, i64 %n) {
  ;; finding invariant-access = store 8 B at %a has one address throughout loop #1 over %i; store it after the loop, if nothing there reads it
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  store i64 %i, ptr %a
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @poll(ptr %a, ptr %b, i64 %n) {
  ;; finding invariant-access = none
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load volatile i32, ptr %b
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
