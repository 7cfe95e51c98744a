; Who reads what a loop leaves in `errno`.

@hook = global ptr @code

declare double @sqrt(double)
declare ptr @malloc(i64)
declare ptr @__errno_location()
declare void @perror(ptr)
declare void @exit(i32) noreturn

define internal i32 @code() {
  %errno = call ptr @__errno_location()
  %code = load i32, ptr %errno
  ret i32 %code
}

define internal void @roots_of_a_callee() {
  ;; verdict %loop = parallel if nothing needs the errno of sqrt() in %loop
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = call double @sqrt(double -1.0)
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @through_a_pointer() {
  call void @roots_of_a_callee()
  %reader = load ptr, ptr @hook
  %code = call i32 %reader()
  ret i32 %code
}

define internal ptr @checked_malloc() {
entry:
  %new = call ptr @malloc(i64 8)
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %fail, label %fine
fail:
  call void @perror(ptr null)
  call void @exit(i32 1)
  unreachable
fine:
  ret ptr %new
}

define void @only_on_an_error_path(ptr noalias %rows) {
  ;; verdict %loop = parallel if there is no error (checked_malloc() in %loop calls exit() in %fail)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = call ptr @checked_malloc()
  %p = getelementptr inbounds ptr, ptr %rows, i64 %i
  store ptr %row, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
