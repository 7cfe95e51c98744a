; What a load gives.

@limits = internal constant [4 x i32] [i32 3, i32 9, i32 5, i32 7]
@depth = internal global i32 6
@level = internal global i32 6
@lent = internal global i32 6
@exported = global i32 6
@replaceable = weak constant i32 6

declare void @work(ptr)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare i32 @setjmp(ptr) returns_twice
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @neighbours(ptr %s, ptr %t) {
  ;; scev %kept = 5
  ;; scev %cut = %cut
  ;; scev %open = %open
  ;; scev %again = %open
  ;; scev %shaky = %shaky
  store i32 5, ptr %s
  %next = getelementptr i8, ptr %s, i64 4
  store i32 1, ptr %next
  %kept = load i32, ptr %s
  %last = getelementptr i8, ptr %s, i64 3
  store i8 1, ptr %last
  %cut = load i32, ptr %s
  store i32 5, ptr %s
  store i32 1, ptr %t
  %open = load i32, ptr %s
  %again = load i32, ptr %s
  %shaky = load volatile i32, ptr %s
  ret void
}

define void @locals(ptr %t, ptr %table) {
  ;; scev %hidden = 5
  ;; scev %escaped = %escaped
  %box = alloca [2 x i32]
  %early = load ptr, ptr %table
  store i32 5, ptr %box
  store i32 1, ptr %t
  store i32 1, ptr %early
  call void @work(ptr %t)
  %hidden = load i32, ptr %box
  call void @work(ptr %box)
  %escaped = load i32, ptr %box
  ret void
}

define void @branches(ptr %s, i1 %c, i1 %d) {
  ;; signed %both = 10..14
  ;; signed %one = -2147483648..2147483647
entry:
  br i1 %c, label %yes, label %no
yes:
  store i32 14, ptr %s
  br label %join
no:
  store i32 10, ptr %s
  br label %join
join:
  %both = load i32, ptr %s
  call void @work(ptr %s)
  br i1 %d, label %again, label %done
again:
  store i32 10, ptr %s
  br label %done
done:
  %one = load i32, ptr %s
  ret void
}

define void @globals(i64 %i, ptr %t) {
  ;; scev %entry = 9
  ;; signed %any = 3..9
  ;; scev %unwritten = 6
  ;; scev %written = %written
  ;; scev %hidden = 2
  ;; scev %taken = %taken
  ;; scev %visible = %visible
  ;; scev %weak = %weak
  %second = getelementptr inbounds i32, ptr @limits, i64 1
  %entry = load i32, ptr %second
  %some = getelementptr inbounds i32, ptr @limits, i64 %i
  %any = load i32, ptr %some
  %unwritten = load i32, ptr @depth
  %written = load i32, ptr @level
  store i32 2, ptr @level
  store i32 1, ptr %t
  %hidden = load i32, ptr @level
  call void @work(ptr @lent)
  %taken = load i32, ptr @lent
  %visible = load i32, ptr @exported
  %weak = load i32, ptr @replaceable
  ret void
}

define void @zeros_and_copies(i64 %n) {
  ;; scev %zero = 0
  ;; scev %copied = 20
  ;; scev %beyond = %beyond
  ;; scev %cleared = 0
  ;; scev %unsure = %unsure
  %a = alloca [4 x i64]
  %b = alloca [4 x i64]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 16, i1 false)
  %a1 = getelementptr i64, ptr %a, i64 1
  store i64 20, ptr %a1
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 24, i1 false)
  %zero = load i64, ptr %b
  %b1 = getelementptr i64, ptr %b, i64 1
  %copied = load i64, ptr %b1
  %b2 = getelementptr i64, ptr %b, i64 2
  %beyond = load i64, ptr %b2
  %new = call ptr @calloc(i64 4, i64 8)
  %cleared = load i64, ptr %new
  call void @llvm.memset.p0.i64(ptr %b, i8 1, i64 %n, i1 false)
  %unsure = load i64, ptr %b1
  ret void
}

define void @member_arrays(ptr %s, i32 %i) {
  ;; scev %after = 8
  ;; scev %before = %before
  store i32 8, ptr %s
  %items = getelementptr inbounds i8, ptr %s, i64 4
  %up = zext i32 %i to i64
  %p = getelementptr inbounds i32, ptr %items, i64 %up
  store i32 0, ptr %p
  %after = load i32, ptr %s
  %any = sext i32 %i to i64
  %q = getelementptr inbounds i32, ptr %items, i64 %any
  store i32 0, ptr %q
  %before = load i32, ptr %s
  ret void
}

; The field holds new memory, so a store through it leaves the field alone. In the twin it may point to itself.
define void @owned_buffer(ptr %s) {
  ;; address %p = {%new,+,4}<%loop>
entry:
  %new = call ptr @malloc(i64 400)
  store ptr %new, ptr %s
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %data = load ptr, ptr %s
  %p = getelementptr inbounds i32, ptr %data, i64 %i
  store i32 0, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @lent_buffer(ptr %s, ptr %old) {
  ;; scev %data = %data
entry:
  store ptr %old, ptr %s
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %data = load ptr, ptr %s
  %p = getelementptr inbounds i32, ptr %data, i64 %i
  store i32 0, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @counter_in_a_field(ptr %s) {
  ;; count %loop = i32 32
entry:
  store i32 0, ptr %s
  %seen = getelementptr inbounds i8, ptr %s, i64 4
  br label %loop
loop:
  %pos = load i32, ptr %s
  %more = icmp slt i32 %pos, 32
  br i1 %more, label %body, label %done
body:
  %wide = sext i32 %pos to i64
  %p = getelementptr inbounds i16, ptr %seen, i64 %wide
  store i16 0, ptr %p
  %next = add nsw i32 %pos, 1
  store i32 %next, ptr %s
  br label %loop
done:
  ret void
}

; From -2, the first stores clear the counter.
define void @counter_that_clears_itself(ptr %s) {
  ;; count %loop = none
entry:
  store i32 -2, ptr %s
  %seen = getelementptr inbounds i8, ptr %s, i64 4
  br label %loop
loop:
  %pos = load i32, ptr %s
  %more = icmp slt i32 %pos, 32
  br i1 %more, label %body, label %done
body:
  %wide = sext i32 %pos to i64
  %p = getelementptr inbounds i16, ptr %seen, i64 %wide
  store i16 0, ptr %p
  %again = load i32, ptr %s
  %next = add nsw i32 %again, 1
  store i32 %next, ptr %s
  br label %loop
done:
  ret void
}

declare i32 @sprintf(ptr, ptr, ...)

; `%p` prints an address, which may be read back.
define void @printed_address(ptr %text, ptr %format, ptr %cell) {
  ;; scev %changed = %changed
  %n = alloca i32
  %length = call i32 (ptr, ptr, ...) @sprintf(ptr %text, ptr %format, ptr %n)
  %back = load ptr, ptr %cell
  store i32 3, ptr %n
  store i32 9, ptr %back
  %changed = load i32, ptr %n
  ret void
}

define void @after_setjmp(ptr noalias %s, ptr %buffer) {
  ;; scev %stale = %stale
  store i32 8, ptr %s
  %second = call i32 @setjmp(ptr %buffer)
  %stale = load i32, ptr %s
  store i32 64, ptr %s
  call void @work(ptr %buffer)
  ret void
}

declare i32 @larger(i32, i32)

; `calls.ll` defines the callee. Where the two are units of one build, the address is affine on that assumption.
define void @callee_elsewhere(ptr %a) {
  ;; class %p %loop = irregular call %at
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = call i32 @larger(i32 %i, i32 %i)
  %p = getelementptr inbounds i32, ptr %a, i32 %at
  store i32 0, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

@u = internal global ptr null
@v = internal global ptr null
@w = internal global ptr null
@x = internal global ptr null

define void @set_up(ptr %lent) {
  %first = call ptr @malloc(i64 400)
  %second = call ptr @malloc(i64 400)
  %half = getelementptr i8, ptr %first, i64 200
  store ptr %first, ptr @u
  store ptr %second, ptr @v
  store ptr %half, ptr @w
  store ptr %lent, ptr @x
  ret void
}

define void @allocations_in_globals() {
  ;; alias %u %v = no known_distinct
  ;; alias %u @exported = no known_distinct
  ;; alias %u %w = none
  ;; alias %u %x = none
  %u = load ptr, ptr @u
  %v = load ptr, ptr @v
  %w = load ptr, ptr @w
  %x = load ptr, ptr @x
  store i32 0, ptr %u
  store i32 0, ptr %v
  store i32 0, ptr %w
  store i32 0, ptr %x
  store i32 0, ptr @exported
  ret void
}
