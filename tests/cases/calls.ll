; Summaries of callees, facts from callers, library functions and error paths.

@a = global [64 x i32] zeroinitializer
@b = global [64 x i32] zeroinitializer
@seed = internal global i32 1
@hook = global ptr @hooked
@fixed = internal constant ptr @twice

declare void @unknown()
declare double @sqrt(double)
declare i64 @strlen(ptr)
declare i32 @rand()
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @__errno_location()
declare void @exit(i32) noreturn
declare i32 @puts(ptr)
declare i32 @personality(...)

define internal i32 @twice(i32 %x) {
  %y = mul nsw i32 %x, 2
  ret i32 %y
}

define internal i32 @index(i32 %i, i32 %j) {
  %row = call i32 @twice(i32 %i)
  %at = add nsw i32 %row, %j
  ret i32 %at
}

define i32 @larger(i32 %x, i32 %y) {
entry:
  %first = icmp sgt i32 %x, %y
  br i1 %first, label %left, label %join
left:
  br label %join
join:
  %most = phi i32 [ %x, %left ], [ %y, %entry ]
  ret i32 %most
}

define weak i32 @replaceable(i32 %x) {
  ret i32 %x
}

; It has a library function's name, and does something else.
define double @cbrt(double %x) {
  call void @unknown()
  ret double %x
}

define void @formulae(i32 %n, i32 %m) {
  ;; scev %at = ((2 * %n) + %m)
  ;; scev %most = (0 smax %n)
  ;; scev %weak = %weak
  ;; scev %mistyped = %mistyped
  ;; scev %through = (2 * %n)
  ;; behaviour @cbrt = writes_anywhere writes_state reads_anywhere reads_state may_not_return summarised
  ;; behaviour @sqrt = sets_errno summarised
  ;; behaviour @strlen = none
  %at = call i32 @index(i32 %n, i32 %m)
  %most = call i32 @larger(i32 %n, i32 0)
  %weak = call i32 @replaceable(i32 %n)
  %mistyped = call i32 @larger(i64 1)
  %f = load ptr, ptr @fixed
  %through = call i32 %f(i32 %n)
  %own = call double @cbrt(double 1.0)
  %root = call double @sqrt(double 1.0)
  %other = call i64 @strlen(ptr @a, ptr @b)
  ret void
}

define void @fill(ptr %row, i32 %m) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %j, %m
  br i1 %more, label %body, label %done
body:
  %p = getelementptr inbounds i32, ptr %row, i32 %j
  store i32 0, ptr %p
  %next = add nsw i32 %j, 1
  br label %loop
done:
  ret void
}

define void @own_rows(ptr %a) {
  ;; touches @fill = fill() writes 32 B at %a + 32*%i
  ;; verdict %loop = parallel (independent)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = getelementptr inbounds [8 x i32], ptr %a, i64 %i
  call void @fill(ptr %row, i32 8)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @overlapping_rows(ptr %a) {
  ;; verdict %loop = blocked dependence
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = getelementptr inbounds [8 x i32], ptr %a, i64 %i
  call void @fill(ptr %row, i32 9)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal i32 @draw() {
  %old = load i32, ptr @seed
  %new = mul i32 %old, 5
  store i32 %new, ptr @seed
  ret i32 %new
}

define void @hidden_state() {
  ;; touches @draw = draw() reads 4 B at @seed; writes 4 B at @seed
  ;; verdict %own = blocked dependence
  ;; verdict %library = blocked call
entry:
  br label %own
own:
  %i = phi i64 [ 0, %entry ], [ %next, %own ]
  %x = call i32 @draw()
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %own, label %library
library:
  %j = phi i64 [ 0, %own ], [ %later, %library ]
  %y = call i32 @rand()
  %later = add nuw i64 %j, 1
  %again = icmp ult i64 %later, 100
  br i1 %again, label %library, label %done
done:
  ret void
}

define i32 @roots() {
  ;; verdict %heard = parallel if nothing needs the errno of sqrt() in %heard
  ;; verdict %unheard = parallel
entry:
  br label %heard
heard:
  %i = phi i64 [ 0, %entry ], [ %next, %heard ]
  %x = call double @sqrt(double -1.0)
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %heard, label %between
between:
  %errno = call ptr @__errno_location()
  %code = load i32, ptr %errno
  br label %unheard
unheard:
  %j = phi i64 [ 0, %between ], [ %later, %unheard ]
  %y = call double @sqrt(double -1.0)
  %later = add nuw i64 %j, 1
  %again = icmp ult i64 %later, 100
  br i1 %again, label %unheard, label %done
done:
  ret i32 %code
}

define void @until_errno() {
  ;; hoped-count %loop = %code if %code unchanged
entry:
  %errno = call ptr @__errno_location()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = call double @sqrt(double -1.0)
  %code = load i32, ptr %errno
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %code
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @to_the_length(ptr %s, ptr noalias %out) {
  ;; hoped-count %loop = %n if %n unchanged [Proved]
  ;; hoped-count %edit = %m if %m unchanged
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %n = call i64 @strlen(ptr %s)
  %p = getelementptr inbounds i8, ptr %out, i64 %i
  store i8 0, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %edit
edit:
  %j = phi i64 [ 0, %loop ], [ %later, %edit ]
  %m = call i64 @strlen(ptr %s)
  %q = getelementptr inbounds i8, ptr %s, i64 %j
  store i8 0, ptr %q
  %later = add i64 %j, 1
  %again = icmp ult i64 %j, %m
  br i1 %again, label %edit, label %done
done:
  ret void
}

define void @scratch_of_its_own() {
  ;; verdict %loop = parallel
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %scratch = call ptr @malloc(i64 32)
  call void @fill(ptr %scratch, i32 8)
  call void @free(ptr %scratch)
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal void @check(ptr %p) {
entry:
  %x = load i32, ptr %p
  %bad = icmp slt i32 %x, 0
  br i1 %bad, label %fail, label %fine
fail:
  store i32 -1, ptr @a
  %told = call i32 @puts(ptr @b)
  call void @exit(i32 1)
  unreachable
fine:
  ret void
}

define void @error_paths(ptr %a) {
  ;; count %own = none
  ;; hoped-count %own = 99 if no error in @exit
  ;; verdict %own = parallel (independent) if there is no error (it calls exit() in %fail)
  ;; count %callee = i64 99
  ;; verdict %callee = parallel if there is no error (check() in %callee calls exit() in %fail)
entry:
  br label %own
own:
  %i = phi i64 [ 0, %entry ], [ %next, %fine ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %bad = icmp slt i32 %x, 0
  br i1 %bad, label %fail, label %fine
fail:
  call void @exit(i32 1)
  unreachable
fine:
  store i32 0, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %own, label %callee
callee:
  %j = phi i64 [ 0, %fine ], [ %later, %callee ]
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  call void @check(ptr %q)
  %later = add nuw i64 %j, 1
  %again = icmp ult i64 %later, 100
  br i1 %again, label %callee, label %done
done:
  ret void
}

; What an error path does counts where the error is caught.
define void @catching(ptr %p) personality ptr @personality {
  ;; behaviour @check = none
entry:
  invoke void @check(ptr %p) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

define internal void @ping(ptr %p, ptr %q, i1 %again) {
entry:
  br i1 %again, label %deeper, label %done
deeper:
  call void @pong(ptr %q, ptr %p)
  br label %done
done:
  ret void
}

define internal void @pong(ptr %p, ptr %q) {
  %next = getelementptr i32, ptr %p, i64 1
  store i32 0, ptr %next
  call void @ping(ptr %next, ptr %q, i1 false)
  ret void
}

; In a cycle the arguments change places.
define void @recursion(i1 %again) {
  ;; scev %first = %first
  ;; scev %other = 3
  %x = alloca [9 x i32]
  %y = alloca [9 x i32]
  %z = alloca [9 x i32]
  store i32 1, ptr %x
  store i32 3, ptr %z
  call void @ping(ptr %x, ptr %y, i1 %again)
  %first = load i32, ptr %x
  %other = load i32, ptr %z
  ret void
}

define internal void @distinct(ptr %p, ptr %q, i32 %n) {
  ;; alias %p %r = no known_distinct
  ;; scev %kept = 1
  ;; signed %n = 4..16
  store i32 1, ptr %p
  %r = getelementptr i32, ptr %q, i32 %n
  store i32 2, ptr %r
  %same = getelementptr i8, ptr %p, i64 0
  %kept = load i32, ptr %same
  ret void
}

define internal void @overlapping(ptr %p, ptr %q) {
  ;; alias %p %q = none
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

define internal void @hooked(ptr %p, ptr %q, i32 %n) {
  ;; alias %p %q = none
  ;; signed %n = -2147483648..2147483647
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

define internal void @relay(ptr %p, ptr %q, i32 %n) {
  call void @distinct(ptr %p, ptr %q, i32 %n)
  call void @hooked(ptr %p, ptr %q, i32 %n)
  ret void
}

define void @callers(ptr %t) {
  ;; alias @seed %t = no never_taken
  call void @relay(ptr @a, ptr @b, i32 16)
  call void @distinct(ptr @b, ptr @a, i32 4)
  call void @overlapping(ptr @a, ptr @b)
  call void @overlapping(ptr @a, ptr %t)
  store i32 0, ptr @seed
  store i32 0, ptr %t
  ret void
}

define internal i32 @first_item(ptr %list) {
  %items = load ptr, ptr %list
  %item = load i32, ptr %items
  ret i32 %item
}

; The callee reads through a loaded pointer, which may be `%open` but not `%own`.
define void @reading_anywhere(ptr %list, ptr noalias %own, ptr %open) {
  ;; verdict %private = parallel (independent)
  ;; verdict %exposed = blocked call
entry:
  br label %private
private:
  %i = phi i64 [ 0, %entry ], [ %next, %private ]
  %x = call i32 @first_item(ptr %list)
  %p = getelementptr inbounds i32, ptr %own, i64 %i
  store i32 %x, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %private, label %exposed
exposed:
  %j = phi i64 [ 0, %private ], [ %later, %exposed ]
  %y = call i32 @first_item(ptr %list)
  %q = getelementptr inbounds i32, ptr %open, i64 %j
  store i32 %y, ptr %q
  %later = add nuw i64 %j, 1
  %again = icmp ult i64 %later, 100
  br i1 %again, label %exposed, label %done
done:
  ret void
}

@width = internal global i32 0

define void @resize(i32 %width) {
  store i32 %width, ptr @width
  ret void
}

define void @clear_row(ptr %row) {
  %width = load i32, ptr @width
  call void @fill(ptr %row, i32 %width)
  ret void
}

; The length of a row is in a global. In the twin it changes on the way.
define void @rows_by_a_global(ptr %a) {
  ;; touches @clear_row = clear_row() reads 4 B at @width; writes 4*%width B at %a + 4*%width*%i
  ;; verdict %loop = parallel (independent)
entry:
  %width = load i32, ptr @width
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %start = mul nsw i32 %i, %width
  %row = getelementptr inbounds i32, ptr %a, i32 %start
  call void @clear_row(ptr %row)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @rows_by_a_changed_global(ptr %a) {
  ;; verdict %loop = blocked dependence
entry:
  %width = load i32, ptr @width
  call void @resize(i32 1000)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %start = mul nsw i32 %i, %width
  %row = getelementptr inbounds i32, ptr %a, i32 %start
  call void @clear_row(ptr %row)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @declared_rows(ptr %a, i32 %n) {
  ;; verdict %loop = parallel if %n <= 64
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = getelementptr inbounds [64 x i32], ptr %a, i64 %i
  call void @fill(ptr %row, i32 %n)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
