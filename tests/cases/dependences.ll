; Dependences, and the verdicts on loops.

; One subscript: distances forwards and backwards, and one past the end of the loop.
; for (int i = 0; i < n; i++) a[i + 1] = a[i];
define void @recurrence(i32 %n, ptr %a) {
  ;; dependences %for.cond = flow (1)
  ;; verdict %for.cond = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %i, 1
  %idxprom1 = sext i32 %add to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) a[i + 4] = a[i];
define void @far(i32 %n, ptr %a) {
  ;; dependences %for.cond = flow (4)
  ;; verdict %for.cond = vectorisable 4
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %i, 4
  %idxprom1 = sext i32 %add to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) a[i] = a[i + 1];
define void @ahead(i32 %n, ptr %a) {
  ;; dependences %for.cond = anti (1)
  ;; verdict %for.cond = vectorisable
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %add = add nsw i32 %i, 1
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %i to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) a[(long)i + n] = a[i];
define void @halves(i32 %n, ptr %a) {
  ;; verdict %for.cond = parallel (independent)
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %conv = sext i32 %i to i64
  %conv1 = sext i32 %n to i64
  %add = add nsw i64 %conv, %conv1
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %add
  store i32 %0, ptr %arrayidx2
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; Its twin runs once more.
; for (int i = 0; i <= n; i++) a[(long)i + n] = a[i];
define void @touching(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp sle i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %conv = sext i32 %i to i64
  %conv1 = sext i32 %n to i64
  %add = add nsw i64 %conv, %conv1
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %add
  store i32 %0, ptr %arrayidx2
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; Even and odd elements never meet, unless the accesses are wider.
; for (int i = 0; i < n; i++) a[4 * i] = a[2 * i + 1];
define void @parity(i32 %n, ptr %a) {
  ;; verdict %for.cond = parallel (independent)
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = mul nsw i32 2, %i
  %add = add nsw i32 %mul, 1
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul1 = mul nsw i32 4, %i
  %idxprom2 = sext i32 %mul1 to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %a, i64 %idxprom2
  store i32 %0, ptr %arrayidx3
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) *(long *)&a[4 * i] = a[2 * i + 1];
define void @wider(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = mul nsw i32 2, %i
  %add = add nsw i32 %mul, 1
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %conv = sext i32 %0 to i64
  %mul1 = mul nsw i32 4, %i
  %idxprom2 = sext i32 %mul1 to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %a, i64 %idxprom2
  store i64 %conv, ptr %arrayidx3
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; An index that may wrap is parallel only if it does not.
; for (unsigned i = 0; i < n; i++) a[2 * i] = 0;
define void @wrapping(i32 %n, ptr %a) {
  ;; verdict %for.cond = parallel if 2*%i does not wrap as an unsigned 32-bit number
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp ult i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = mul i32 2, %i
  %idxprom = zext i32 %mul to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; Two subscripts. The skewed dependence forbids the interchange that the layout asks for.
; for (int i = 0; i < n - 1; i++) for (int j = 0; j < n; j++) a[j * n + i + 1] = a[(j + 1) * n + i];
define void @skewed(i32 %n, ptr %a) {
  ;; dependences %for.cond = flow (1, -1)
  ;; verdict %for.cond1 = parallel (independent)
  ;; interchange %for.cond1 = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc11, %for.inc10 ]
  %sub = sub nsw i32 %n, 1
  %cmp = icmp slt i32 %i, %sub
  br i1 %cmp, label %for.body, label %for.end12
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j, %n
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %add = add nsw i32 %j, 1
  %mul = mul nsw i32 %add, %n
  %add4 = add nsw i32 %mul, %i
  %idxprom = sext i32 %add4 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul5 = mul nsw i32 %j, %n
  %add6 = add nsw i32 %mul5, %i
  %add7 = add nsw i32 %add6, 1
  %idxprom8 = sext i32 %add7 to i64
  %arrayidx9 = getelementptr inbounds i32, ptr %a, i64 %idxprom8
  store i32 %0, ptr %arrayidx9
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc10
for.inc10:
  %inc11 = add nsw i32 %i, 1
  br label %for.cond
for.end12:
  ret void
}

; for (int i = 0; i < n - 1; i++) for (int j = 0; j < n; j++) a[j * n + i + 1] = a[j * n + i];
define void @columns(i32 %n, ptr %a) {
  ;; dependences %for.cond = flow (1, 0)
  ;; interchange %for.cond1 = legal
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc10, %for.inc9 ]
  %sub = sub nsw i32 %n, 1
  %cmp = icmp slt i32 %i, %sub
  br i1 %cmp, label %for.body, label %for.end11
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j, %n
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %j, %n
  %add = add nsw i32 %mul, %i
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul4 = mul nsw i32 %j, %n
  %add5 = add nsw i32 %mul4, %i
  %add6 = add nsw i32 %add5, 1
  %idxprom7 = sext i32 %add6 to i64
  %arrayidx8 = getelementptr inbounds i32, ptr %a, i64 %idxprom7
  store i32 %0, ptr %arrayidx8
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc9
for.inc9:
  %inc10 = add nsw i32 %i, 1
  br label %for.cond
for.end11:
  ret void
}

; A triangle and its mirror image meet only on the diagonal, which the bound leaves out.
; for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) a[i * n + j] = a[j * n + i];
define void @mirror(i32 %n, ptr %a) {
  ;; verdict %for.cond = parallel (independent)
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc9, %for.inc8 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end10
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j, %i
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %j, %n
  %add = add nsw i32 %mul, %i
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul4 = mul nsw i32 %i, %n
  %add5 = add nsw i32 %mul4, %j
  %idxprom6 = sext i32 %add5 to i64
  %arrayidx7 = getelementptr inbounds i32, ptr %a, i64 %idxprom6
  store i32 %0, ptr %arrayidx7
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc8
for.inc8:
  %inc9 = add nsw i32 %i, 1
  br label %for.cond
for.end10:
  ret void
}

; for (int i = 0; i < n; i++) a[index[i]] = 0;
define void @scattered(i32 %n, ptr %a, ptr %index) {
  ;; verdict %for.cond = parallel if %index does not overlap %a; the indices in %index do not repeat
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %index, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 0, ptr %arrayidx2
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; Reductions, each with a twin that only looks like one.
; double s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s;
define double @dot(i32 %n, ptr %a, ptr %b) {
  ;; verdict %for.cond = reduction fadd (independent)
entry:
  br label %for.cond
for.cond:
  %s = phi double [ 0.000000e+00, %entry ], [ %2, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds double, ptr %a, i64 %idxprom
  %0 = load double, ptr %arrayidx
  %idxprom1 = sext i32 %i to i64
  %arrayidx2 = getelementptr inbounds double, ptr %b, i64 %idxprom1
  %1 = load double, ptr %arrayidx2
  %2 = call double @llvm.fmuladd.f64(double %0, double %1, double %s)
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret double %s
}

declare double @llvm.fmuladd.f64(double, double, double)

; double s = 0; for (int i = 0; i < n; i++) s = s * x + a[i]; return s;
define double @horner(i32 %n, ptr %a, double %x) {
  ;; verdict %for.cond = blocked carried_scalar (independent)
entry:
  br label %for.cond
for.cond:
  %s = phi double [ 0.000000e+00, %entry ], [ %1, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds double, ptr %a, i64 %idxprom
  %0 = load double, ptr %arrayidx
  %1 = call double @llvm.fmuladd.f64(double %s, double %x, double %0)
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret double %s
}

; short s = 0; for (int i = 0; i < n; i++) if (a[i]) s -= 2; return s;
define signext i16 @counted(i32 %n, ptr %a) {
  ;; verdict %for.cond = reduction add (independent)
entry:
  br label %for.cond
for.cond:
  %s = phi i16 [ 0, %entry ], [ %s.1, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %tobool = icmp ne i32 %0, 0
  br i1 %tobool, label %if.then, label %if.end
if.then:
  %conv = sext i16 %s to i32
  %sub = sub nsw i32 %conv, 2
  %conv1 = trunc i32 %sub to i16
  br label %if.end
if.end:
  %s.1 = phi i16 [ %conv1, %if.then ], [ %s, %for.body ]
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret i16 %s
}

; int s = 0; for (int i = 0; i < n; i++) s = a[i] - s; return s;
define i32 @alternating(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked carried_scalar (independent)
entry:
  br label %for.cond
for.cond:
  %s = phi i32 [ 0, %entry ], [ %sub, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %sub = sub nsw i32 %0, %s
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret i32 %s
}

; float s = 0; for (int i = 0; i < n; i++) if (a[i] == 0) s = 0; else s += a[i]; return s;
define float @reset(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked carried_scalar (independent)
entry:
  br label %for.cond
for.cond:
  %s = phi float [ 0.000000e+00, %entry ], [ %s.1, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds float, ptr %a, i64 %idxprom
  %0 = load float, ptr %arrayidx
  %cmp1 = fcmp oeq float %0, 0.000000e+00
  br i1 %cmp1, label %if.then, label %if.else
if.then:
  br label %if.end
if.else:
  %idxprom2 = sext i32 %i to i64
  %arrayidx3 = getelementptr inbounds float, ptr %a, i64 %idxprom2
  %1 = load float, ptr %arrayidx3
  %add = fadd float %s, %1
  br label %if.end
if.end:
  %s.1 = phi float [ 0.000000e+00, %if.then ], [ %add, %if.else ]
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret float %s
}

; int s = 0; for (int i = 0; i < n; i++) a[i] = s += a[i];
define void @prefix(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked carried_scalar (independent)
entry:
  br label %for.cond
for.cond:
  %s = phi i32 [ 0, %entry ], [ %add, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %s, %0
  %idxprom1 = sext i32 %i to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %add, ptr %arrayidx2
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; int s = 0; for (int i = 0; i < n; i++) s = (s + a[i]) ^ i; return s;
define i32 @mixed(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked carried_scalar (independent)
entry:
  br label %for.cond
for.cond:
  %s = phi i32 [ 0, %entry ], [ %xor, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %s, %0
  %xor = xor i32 %add, %i
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret i32 %s
}

; float m = 0; for (int i = 0; i < n; i++) if (a[i] > m) m = a[i]; return m;
define float @greatest(i32 %n, ptr %a) {
  ;; verdict %for.cond = reduction fmax (independent)
entry:
  br label %for.cond
for.cond:
  %m = phi float [ 0.000000e+00, %entry ], [ %m.1, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds float, ptr %a, i64 %idxprom
  %0 = load float, ptr %arrayidx
  %cmp1 = fcmp ogt float %0, %m
  br i1 %cmp1, label %if.then, label %if.end
if.then:
  %idxprom2 = sext i32 %i to i64
  %arrayidx3 = getelementptr inbounds float, ptr %a, i64 %idxprom2
  %1 = load float, ptr %arrayidx3
  br label %if.end
if.end:
  %m.1 = phi float [ %1, %if.then ], [ %m, %for.body ]
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret float %m
}

; int m = 0; for (int i = 0; i < n; i++) if (a[i] > m) m = a[i], b[i] = 1; return m;
define i32 @records(i32 %n, ptr %a, ptr noalias %b) {
  ;; verdict %for.cond = blocked carried_scalar (independent)
entry:
  br label %for.cond
for.cond:
  %m = phi i32 [ 0, %entry ], [ %m.1, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %cmp1 = icmp sgt i32 %0, %m
  br i1 %cmp1, label %if.then, label %if.end
if.then:
  %idxprom2 = sext i32 %i to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %a, i64 %idxprom2
  %1 = load i32, ptr %arrayidx3
  %idxprom4 = sext i32 %i to i64
  %arrayidx5 = getelementptr inbounds i32, ptr %b, i64 %idxprom4
  store i32 1, ptr %arrayidx5
  br label %if.end
if.end:
  %m.1 = phi i32 [ %1, %if.then ], [ %m, %for.body ]
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret i32 %m
}

; for (int i = 0; i < n; i++) *product *= a[i];
define void @cell(i32 %n, ptr %a, ptr %product) {
  ;; verdict %for.cond = reduction mul if %product does not overlap %a
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %1 = load i32, ptr %product
  %mul = mul nsw i32 %1, %0
  store i32 %mul, ptr %product
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) { *sum += 2; a[i] = *sum; }
define void @watched(i32 %n, ptr noalias %a, ptr %sum) {
  ;; verdict %for.cond = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %0 = load i32, ptr %sum
  %add = add nsw i32 %0, 2
  store i32 %add, ptr %sum
  %1 = load i32, ptr %sum
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 %1, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; A local that each iteration writes before it reads; and the twin, which reads first.
; int t[2]; for (int i = 0; i < n; i++) { t[1] = a[i]; a[i] = t[1] + 1; }
define void @scratch(i32 %n, ptr %a) {
  ;; verdict %for.cond = parallel if each iteration has its own %t
entry:
  %t = alloca [2 x i32]
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %arrayidx1 = getelementptr inbounds [2 x i32], ptr %t, i64 0, i64 1
  store i32 %0, ptr %arrayidx1
  %arrayidx2 = getelementptr inbounds [2 x i32], ptr %t, i64 0, i64 1
  %1 = load i32, ptr %arrayidx2
  %add = add nsw i32 %1, 1
  %idxprom3 = sext i32 %i to i64
  %arrayidx4 = getelementptr inbounds i32, ptr %a, i64 %idxprom3
  store i32 %add, ptr %arrayidx4
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; int t[2] = {0}; for (int i = 0; i < n; i++) { int x = a[i]; a[i] = t[1]; t[1] = x; }
define void @delayed(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked dependence
entry:
  %t = alloca [2 x i32]
  call void @llvm.memset.p0.i64(ptr %t, i8 0, i64 8, i1 false)
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %arrayidx1 = getelementptr inbounds [2 x i32], ptr %t, i64 0, i64 1
  %1 = load i32, ptr %arrayidx1
  %idxprom2 = sext i32 %i to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %a, i64 %idxprom2
  store i32 %1, ptr %arrayidx3
  %arrayidx4 = getelementptr inbounds [2 x i32], ptr %t, i64 0, i64 1
  store i32 %0, ptr %arrayidx4
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg)

; for (int i = 0; i < n; i++) { a[i] = 0; unknown(); }
define void @calling(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked call
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  call void @unknown()
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

declare void @unknown()

; for (int i = 0; i < n; i++) { if (a[i]) break; a[i] = 1; }
define void @leaving(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked early_exit (independent)
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %tobool = icmp ne i32 %0, 0
  br i1 %tobool, label %if.then, label %if.end
if.then:
  br label %for.end
if.end:
  %idxprom1 = sext i32 %i to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 1, ptr %arrayidx2
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; from = v->p, to = v->p; do to[i + 1] = from[i]; while (++i < n);
define void @one_member_twice(i64 %n, ptr %v) {
  ;; verdict %loop = blocked dependence
entry:
  %from = load ptr, ptr %v
  %member = getelementptr inbounds ptr, ptr %v, i64 0
  %to = load ptr, ptr %member
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %source = getelementptr inbounds i32, ptr %from, i64 %i
  %x = load i32, ptr %source
  %sink = getelementptr inbounds i32, ptr %to, i64 %next
  store i32 %x, ptr %sink
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; The same with to = v->q.
define void @two_members(i64 %n, ptr %v) {
  ;; verdict %loop = parallel (independent) if %to does not overlap %from
entry:
  %from = load ptr, ptr %v
  %member = getelementptr inbounds ptr, ptr %v, i64 1
  %to = load ptr, ptr %member
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %source = getelementptr inbounds i32, ptr %from, i64 %i
  %x = load i32, ptr %source
  %sink = getelementptr inbounds i32, ptr %to, i64 %next
  store i32 %x, ptr %sink
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; A step that is loaded anew in each iteration, and that nothing writes.
define void @reloaded_step(ptr noalias %step, ptr noalias %out) {
  ;; verdict %loop = parallel (independent)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 0, %entry ], [ %further, %loop ]
  %at = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %at
  %by = load i32, ptr %step
  %further = add i32 %x, %by
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
