; rules: ../out-of-bounds.ascent

@table = internal global [10 x i32] zeroinitializer
declare void @may_exit()

define void @one_too_far() {
  ;; finding out-of-bounds = store 4 B at @table + 4*%i reaches byte 43 of @table, which has 40
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp sle i64 %i, 10
  br i1 %more, label %body, label %done
body:
  %cell = getelementptr inbounds i32, ptr @table, i64 %i
  store i32 0, ptr %cell
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @exactly() {
  ;; finding out-of-bounds = none
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 10
  br i1 %more, label %body, label %done
body:
  %cell = getelementptr inbounds i32, ptr @table, i64 %i
  store i32 0, ptr %cell
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @too_early() {
  ;; finding out-of-bounds = store 4 B at @table + 4*%i reaches byte -4 of @table, which has 40
entry:
  br label %loop
loop:
  %i = phi i64 [ -1, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 10
  br i1 %more, label %body, label %done
body:
  %cell = getelementptr inbounds i32, ptr @table, i64 %i
  store i32 0, ptr %cell
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @may_stop_in_time() {
  ;; finding out-of-bounds = none
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 11
  br i1 %more, label %body, label %done
body:
  call void @may_exit()
  %cell = getelementptr inbounds i32, ptr @table, i64 %i
  store i32 0, ptr %cell
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
