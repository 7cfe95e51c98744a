// Holds a JSON Lines report (docs/reports.md) against LLVM's analyses and against execution.
#include "expr.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/DependenceAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <map>
#include <set>

using Pair = std::pair<Instruction *, Instruction *>;
struct Range { ConstantRange asSigned, asUnsigned; };

// What one analyser says of one function.
struct Claims {
  std::map<Loop *, Expr> counts, bounds;
  std::map<Loop *, APInt> maxCounts;
  std::map<Instruction *, Expr> addresses, values;
  std::map<Instruction *, Range> ranges;
  std::map<Pair, std::string> aliases;
  std::set<Loop *> affineRegions, independent;
  int unreadable = 0;
};

static std::vector<Instruction *> accessesOf(Function &f) {
  std::vector<Instruction *> accesses;
  for (Instruction &i : instructions(f))
    if (isa<LoadInst, StoreInst>(i)) accesses.push_back(&i);
  return accesses;
}

// Loads and stores that share a leaf loop, else a block, one of them a store.
static std::vector<Pair> nearPairs(Function &f, LoopInfo &loops) {
  std::map<const void *, std::vector<Instruction *>> groups;
  std::vector<Pair> pairs;
  for (Instruction *i : accessesOf(f)) {
    Loop *loop = loops.getLoopFor(i->getParent());
    auto &group = groups[loop && loop->isInnermost() ? (const void *)loop : i->getParent()];
    for (Instruction *earlier : group)
      if (isa<StoreInst>(earlier) || isa<StoreInst>(i)) pairs.push_back({earlier, i});
    group.push_back(i);
  }
  return pairs;
}

static json::Object llvmReport(Function &f, FunctionAnalysisManager &analyses, const Scope &scope) {
  auto &se = analyses.getResult<ScalarEvolutionAnalysis>(f);
  auto &loopInfo = analyses.getResult<LoopAnalysis>(f);
  auto text = [&](const SCEV *s) -> json::Value {
    int budget = 2000;
    std::string printed = isa<SCEVCouldNotCompute>(s) ? "?" : print(s, scope, budget);
    if (StringRef(printed).contains('?')) return nullptr;
    return printed;
  };
  json::Array loops, values, accesses, aliases;
  for (Loop *loop : loopInfo.getLoopsInPreorder()) {
    auto typed = [&](const SCEV *count) {
      json::Value untyped = text(count);
      return untyped.getAsString() ? "i" + utostr(scope.width(count->getType())) + " " + untyped.getAsString()->str() : untyped;
    };
    json::Value max = nullptr;
    if (auto *c = dyn_cast<SCEVConstant>(se.getConstantMaxBackedgeTakenCount(loop))) max = toString(c->getAPInt(), 10, false);
    loops.push_back(json::Object{{"header", scope.name(loop->getHeader())}, {"backedge_taken", typed(se.getBackedgeTakenCount(loop))},
                                 {"symbolic_max_backedge_taken", typed(se.getSymbolicMaxBackedgeTakenCount(loop))}, {"max_backedge_taken", max}});
  }
  DenseMap<Instruction *, int64_t> position;
  for (BasicBlock &block : f)
    for (auto [index, i] : enumerate(block)) {
      if (i.getType()->isIntOrPtrTy()) {
        const SCEV *s = se.getSCEV(&i);
        json::Object value{{"value", scope.name(&i)}, {"scev", text(s)}};
        if (i.getType()->isIntegerTy()) {
          value["signed"] = {toString(se.getSignedRangeMin(s), 10, true), toString(se.getSignedRangeMax(s), 10, true)};
          value["unsigned"] = {toString(se.getUnsignedRangeMin(s), 10, false), toString(se.getUnsignedRangeMax(s), 10, false)};
        }
        values.push_back(std::move(value));
      }
      if (Value *pointer = getLoadStorePointerOperand(&i)) {
        position[&i] = accesses.size();
        const SCEV *address = se.getSCEVAtScope(pointer, loopInfo.getLoopFor(&block));
        accesses.push_back(json::Object{{"block", scope.name(&block)}, {"index", index}, {"kind", i.getOpcodeName()}, {"address", text(address)}});
      }
    }
  BatchAAResults aa(analyses.getResult<AAManager>(f));
  for (auto [a, b] : nearPairs(f, loopInfo))
    if (AliasResult r = aa.alias(MemoryLocation::get(a), MemoryLocation::get(b)); r != AliasResult::MayAlias)
      aliases.push_back(json::Object{{"first", position[a]}, {"second", position[b]},
                                     {"verdict", r == AliasResult::NoAlias ? "no" : r == AliasResult::MustAlias ? "must" : "partial"}});
  return json::Object{{"function", scope.name(&f)}, {"loops", std::move(loops)}, {"values", std::move(values)},
                      {"accesses", std::move(accesses)}, {"aliases", std::move(aliases)}};
}

static Claims readClaims(const json::Object &report, const Scope &scope) {
  Claims claims;
  auto each = [&](StringRef key, auto visit) {
    if (const json::Array *rows = report.getArray(key))
      for (const json::Value &row : *rows) visit(*row.getAsObject());
  };
  auto named = [&](const json::Object &row, StringRef key) {
    Value *v = scope.find(row.getString(key).value_or(""));
    claims.unreadable += !v;
    return v;
  };
  auto expr = [&](const json::Object &row, StringRef key, auto &into, auto *subject) {
    if (auto text = row.getString(key)) {
      if (auto e = Parser(*text, scope).parse()) into.emplace(subject, *e);
      else claims.unreadable++;
    }
  };
  each("loops", [&](const json::Object &row) {
    auto *header = dyn_cast_or_null<BasicBlock>(named(row, "header"));
    if (!header || !scope.loops.isLoopHeader(header)) return void(claims.unreadable++);
    Loop *loop = scope.loops.getLoopFor(header);
    expr(row, "backedge_taken", claims.counts, loop);
    expr(row, "symbolic_max_backedge_taken", claims.bounds, loop);
    if (row.getBoolean("affine_region") == true) claims.affineRegions.insert(loop);
    if (row.getBoolean("independent") == true) claims.independent.insert(loop);
    if (auto max = row.getString("max_backedge_taken")) claims.maxCounts.emplace(loop, APInt(4 * max->size() + 64, *max, 10));
  });
  each("values", [&](const json::Object &row) {
    auto *inst = dyn_cast_or_null<Instruction>(named(row, "value"));
    if (!inst) return;
    expr(row, "scev", claims.values, inst);
    if (!inst->getType()->isIntegerTy()) return;
    unsigned bits = inst->getType()->getIntegerBitWidth();
    auto range = [&](StringRef key) {
      const json::Array *ends = row.getArray(key);
      auto end = [&](int n) { return APInt(bits + 8, *(*ends)[n].getAsString(), 10).trunc(bits); };
      return ends ? ConstantRange::getNonEmpty(end(0), end(1) + 1) : ConstantRange::getFull(bits);
    };
    claims.ranges.emplace(inst, Range{range("signed"), range("unsigned")});
  });
  std::vector<Instruction *> accesses;
  each("accesses", [&](const json::Object &row) {
    auto *block = dyn_cast_or_null<BasicBlock>(named(row, "block"));
    size_t index = row.getInteger("index").value_or(-1);
    Instruction *inst = block && index < block->size() ? &*std::next(block->begin(), index) : nullptr;
    accesses.push_back(inst && isa<LoadInst, StoreInst>(inst) ? inst : nullptr);
    if (accesses.back()) expr(row, "address", claims.addresses, inst);
    else claims.unreadable += row.getString("kind") == "load" || row.getString("kind") == "store";
  });
  each("aliases", [&](const json::Object &row) {
    Instruction *a = accesses.at(*row.getInteger("first")), *b = accesses.at(*row.getInteger("second"));
    if (a && b && row.getString("verdict") != "may") claims.aliases[{a, b}] = claims.aliases[{b, a}] = row.getString("verdict")->str();
  });
  return claims;
}

struct Tally { int64_t total = 0, llvm = 0, report = 0, lost = 0, gained = 0; };
static std::map<std::string, Tally> tallies;
static bool verbose;

static void count(std::string what, bool llvmKnows, bool reportKnows, StringRef function, StringRef subject) {
  Tally &t = tallies[what];
  t.total++, t.llvm += llvmKnows, t.report += reportKnows;
  t.lost += llvmKnows && !reportKnows, t.gained += reportKnows && !llvmKnows;
  if (verbose && llvmKnows != reportKnows) errs() << (llvmKnows ? "lost " : "gained ") << what << " " << function << " " << subject << "\n";
}

static void compare(Function &f, LoopInfo &loops, const Scope &scope, const Claims &llvm, const Claims &report) {
  auto count = [&](std::string what, bool llvmKnows, bool reportKnows, Value *subject) {
    ::count(what, llvmKnows, reportKnows, scope.name(&f), scope.name(subject));
  };
  for (Loop *loop : loops.getLoopsInPreorder()) {
    auto known = [&](const Claims &c) { return c.counts.count(loop) && degree(c.counts.at(loop), loop, loop->getHeader()) == 0; };
    count("trip_counts", known(llvm), known(report), loop->getHeader());
    auto bounded = [&](const Claims &c) {
      return known(c) || (c.bounds.count(loop) && isSymbolic(c.bounds.at(loop)) && degree(c.bounds.at(loop), loop, loop->getHeader()) == 0);
    };
    count("trip_bounds", bounded(llvm), bounded(report), loop->getHeader());
  }
  for (Instruction *i : accessesOf(f))
    if (Loop *loop = loops.getLoopFor(i->getParent()))
      for (auto [what, outer] : {std::pair{"strided", loop}, {"affine", loop->getOutermostLoop()}}) {
        auto within = [&](const Claims &c, int most) { return c.addresses.count(i) && degree(c.addresses.at(i), outer, i->getParent()) <= most; };
        if (!within(llvm, 0)) count(what, within(llvm, 1), within(report, 1), getLoadStorePointerOperand(i));
        else if (what == StringRef("strided")) count("invariant", true, within(report, 0), getLoadStorePointerOperand(i));
      }
  for (auto &[inst, theirs] : llvm.ranges) {
    auto best = [](const Range &r) { return r.asSigned.isSizeStrictlySmallerThan(r.asUnsigned) ? r.asSigned : r.asUnsigned; };
    ConstantRange l = best(theirs), r = report.ranges.count(inst) ? best(report.ranges.at(inst)) : l.getFull(l.getBitWidth());
    count("ranges", !l.isFullSet() && !r.isSizeStrictlySmallerThan(l), !r.isFullSet() && !l.isSizeStrictlySmallerThan(r), inst);
  }
  for (Pair pair : nearPairs(f, loops)) {
    auto l = llvm.aliases.find(pair), r = report.aliases.find(pair);
    bool llvmKnows = l != llvm.aliases.end(), reportKnows = r != report.aliases.end();
    count("aliases", llvmKnows, reportKnows, getLoadStorePointerOperand(pair.second));
    if (llvmKnows && reportKnows) count("alias_contradictions", false, (l->second == "no") != (r->second == "no"), getLoadStorePointerOperand(pair.second));
  }
  tallies["unreadable"].report += report.unreadable;
}

// `regions` holds the lines that Polly prints for one function: "Valid Region for Scop: ENTRY => EXIT".
static void compareRegions(Function &f, LoopInfo &loops, const Scope &scope, ArrayRef<StringRef> regions, const Claims &report) {
  std::set<Loop *> polly;
  auto block = [&](StringRef name) { return cast_or_null<BasicBlock>(scope.find(name.starts_with("%") ? name.str() : "%" + name.str())); };
  for (StringRef line : regions) {
    auto [entry, exit] = line.split(": ").second.split(" => ");
    if (!block(entry)) continue;
    SetVector<BasicBlock *> inside;
    inside.insert(block(entry));
    for (size_t n = 0; n < inside.size(); n++)
      for (BasicBlock *next : successors(inside[n]))
        if (next != block(exit)) inside.insert(next);
    for (Loop *loop : loops.getLoopsInPreorder())
      if (all_of(loop->blocks(), [&](BasicBlock *b) { return inside.contains(b); })) polly.insert(loop);
  }
  for (Loop *loop : loops.getLoopsInPreorder())
    count("affine_regions", polly.count(loop), report.affineRegions.count(loop), scope.name(&f), scope.name(loop->getHeader()));
}

// The one object behind an access's pointer, through phis; else the pointer at which the search stopped.
static const Value *baseOf(Instruction *access) { return getUnderlyingObjectAggressive(getLoadStorePointerOperand(access)); }

// Whether LLVM's dependence analysis finds nothing carried by `loop` between accesses to one base.
static bool llvmIndependent(Loop *loop, ArrayRef<Instruction *> accesses, DependenceInfo &dependences) {
  for (BasicBlock *block : loop->blocks())
    for (Instruction &i : *block)
      if (i.mayReadOrWriteMemory() && !(isa<LoadInst, StoreInst>(i) && loop->isLoopInvariant(baseOf(&i)))) return false;
  for (auto [n, a] : enumerate(accesses))
    for (Instruction *b : accesses.drop_front(n)) {
      if (baseOf(a) != baseOf(b) || (isa<LoadInst>(a) && isa<LoadInst>(b))) continue;
      std::unique_ptr<Dependence> d = dependences.depends(a, b);
      if (d && d->isConfused()) return false;
      bool carried = d && d->getDirection(loop->getLoopDepth()) != Dependence::DVEntry::EQ;
      for (unsigned level = 1; carried && level < loop->getLoopDepth(); level++) carried = d->getDirection(level) & Dependence::DVEntry::EQ;
      if (carried) return false;
    }
  return true;
}

static void compareIndependence(Function &f, FunctionAnalysisManager &analyses, const Scope &scope, const Claims &report) {
  for (Loop *loop : scope.loops.getLoopsInPreorder()) {
    auto accesses = filter_to_vector(accessesOf(f), [&](Instruction *i) { return loop->contains(i); });
    if (any_of(accesses, IsaPred<StoreInst>))
      count("independent", llvmIndependent(loop, accesses, analyses.getResult<DependenceAnalysis>(f)), report.independent.count(loop),
            scope.name(&f), scope.name(loop->getHeader()));
  }
}

// Inserts, for each claim, a call of judge_check(id, holds, description): see runtime.c.
static void instrument(Function &f, LoopInfo &loops, DominatorTree &dominators, const Scope &scope, const Claims &claims) {
  static unsigned nextId = 0;
  IRBuilder<> ir(f.getContext());
  auto callee = f.getParent()->getOrInsertFunction("judge_check", ir.getVoidTy(), ir.getInt32Ty(), ir.getInt32Ty(), ir.getPtrTy());
  DenseMap<const Loop *, Value *> counters;
  Emitter emitter{ir, counters};
  auto check = [&](Value *holds, StringRef what, Value *subject) {
    std::string text = what.str() + " " + scope.name(&f) + " " + scope.name(subject);
    ir.CreateCall(callee, {ir.getInt32(nextId++), ir.CreateZExt(holds, ir.getInt32Ty()), ir.CreateGlobalString(text)});
  };
  auto checkEqual = [&](Instruction *at, Value *actual, const Expr &e, unsigned bits, StringRef what, Value *subject) {
    ir.SetInsertPoint(at);
    if (!available(e, at, dominators)) return check(ir.getFalse(), what.str() + "-names-an-unavailable-value", subject);
    check(ir.CreateICmpEQ(emitter.integer(actual, bits), emitter.emit(e, bits)), what, subject);
  };

  // A claim on a value binds only where the value is not poison.
  SetVector<const Value *> maybePoison;
  for (Instruction &i : instructions(f)) {
    bool creates = !isa<LoadInst>(i) && canCreateUndefOrPoison(cast<Operator>(&i));
    if ((creates || i.hasPoisonGeneratingAnnotations() || any_of(i.operands(), IsaPred<UndefValue>)) && !programUndefinedIfPoison(&i))
      maybePoison.insert(&i);
  }
  for (size_t n = 0; n < maybePoison.size(); n++)
    for (const User *user : maybePoison[n]->users())
      if (!programUndefinedIfPoison(cast<Instruction>(user))) maybePoison.insert(user);
  std::vector<Instruction *> defined;
  for (Instruction &i : instructions(f))
    if ((claims.values.count(&i) || claims.ranges.count(&i)) && !i.isTerminator() && dominators.isReachableFromEntry(i.getParent()) && !maybePoison.contains(&i))
      defined.push_back(&i);
  // Not held against other objects: an allocation across a call, which can reuse an address, and `restrict`, which real code breaks.
  auto comparable = [](Instruction *a, Instruction *b) {
    const Value *p = getUnderlyingObject(getLoadStorePointerOperand(a)), *q = getUnderlyingObject(getLoadStorePointerOperand(b));
    bool call = a->getParent() != b->getParent() || std::any_of(a->getIterator(), b->getIterator(), IsaPred<CallBase>);
    auto exempt = [&](const Value *v) { return (call && isNoAliasCall(v)) || (isa<Argument>(v) && cast<Argument>(v)->hasNoAliasAttr()); };
    return p == q || !(exempt(p) || exempt(q));
  };
  std::vector<Pair> pairs;
  for (auto [a, b] : nearPairs(f, loops))
    if (claims.aliases.count({a, b}) && dominators.dominates(a, b) && pairs.size() < 2000 && comparable(a, b))
      pairs.push_back({a, b});
  std::vector<Instruction *> accesses = accessesOf(f);
  auto size = [&](Instruction *i) { return ir.getInt64(scope.layout.getTypeStoreSize(getLoadStoreType(i)).getKnownMinValue()); };

  for (Loop *loop : loops.getLoopsInPreorder()) {
    ir.SetInsertPoint(loop->getHeader()->begin());
    PHINode *k = ir.CreatePHI(ir.getInt64Ty(), 2);
    ir.SetInsertPoint(loop->getHeader()->getFirstInsertionPt());
    Value *next = ir.CreateAdd(k, ir.getInt64(1));
    for (BasicBlock *from : predecessors(loop->getHeader())) k->addIncoming(loop->contains(from) ? next : ir.getInt64(0), from);
    counters[loop] = k;
    if (auto max = claims.maxCounts.find(loop); max != claims.maxCounts.end())
      check(ir.CreateICmpULE(k, ir.getInt64(max->second.getLimitedValue())), "max_backedge_taken", loop->getHeader());
    for (auto [what, bounds] : {std::pair{"symbolic_max_backedge_taken", &claims.bounds}, {"backedge_taken-exceeded", &claims.counts}})
      if (auto bound = bounds->find(loop); bound != bounds->end()) {
        unsigned bits = widthOf(bound->second, scope);
        bool named = available(bound->second, &*ir.GetInsertPoint(), dominators);
        check(named ? ir.CreateICmpULE(k, emitter.integer(emitter.emit(bound->second, bits ? bits : 64), 64)) : ir.getFalse(), what, loop->getHeader());
      }
    if (claims.independent.count(loop)) {
      auto runtime = [&](StringRef name, ArrayRef<Value *> args) {
        auto types = map_to_vector(args, [](Value *v) { return v->getType(); });
        ir.CreateCall(f.getParent()->getOrInsertFunction(name, FunctionType::get(ir.getVoidTy(), types, false)), args);
      };
      Value *id = ir.getInt32(nextId++), *text = ir.CreateGlobalString("independent " + scope.name(&f) + " " + scope.name(loop->getHeader()));
      runtime("judge_iteration", {id, k});
      for (Instruction *i : accesses)
        if (loop->contains(i)) {
          ir.SetInsertPoint(i);
          runtime("judge_access", {id, k, ir.getInt64(uintptr_t(baseOf(i))), emitter.integer(getLoadStorePointerOperand(i), 64), size(i),
                                   ir.getInt32(isa<StoreInst>(i)), text});
        }
    }
  }
  for (Instruction *i : defined) {
    Instruction *after = &**i->getInsertionPointAfterDef();
    if (isa<PHINode>(i)) after = i->getParent()->getTerminator();
    if (claims.values.count(i) && claims.values.at(i).value != i) checkEqual(after, i, claims.values.at(i), scope.width(i->getType()), "scev", i);
    if (auto r = claims.ranges.find(i); r != claims.ranges.end())
      for (const ConstantRange &range : {r->second.asSigned, r->second.asUnsigned})
        if (!range.isFullSet()) {
          ir.SetInsertPoint(after);
          check(ir.CreateICmpULT(ir.CreateSub(i, ir.getInt(range.getLower())), ir.getInt(range.getUpper() - range.getLower())), "range", i);
        }
  }
  for (Instruction *i : accesses)
    if (Value *pointer = getLoadStorePointerOperand(i); claims.addresses.count(i) && claims.addresses.at(i).value != pointer)
      checkEqual(i, pointer, claims.addresses.at(i), scope.width(pointer->getType()), "address", pointer);
  for (auto [a, b] : pairs) {
    ir.SetInsertPoint(b);
    Value *p = emitter.integer(getLoadStorePointerOperand(a), 64), *q = emitter.integer(getLoadStorePointerOperand(b), 64);
    Value *overlap = ir.CreateOr(ir.CreateICmpULT(ir.CreateSub(q, p), size(a)), ir.CreateICmpULT(ir.CreateSub(p, q), size(b)));
    const std::string &verdict = claims.aliases.at({a, b});
    check(verdict == "no" ? ir.CreateNot(overlap) : verdict == "must" ? ir.CreateICmpEQ(p, q) : overlap, "alias", getLoadStorePointerOperand(b));
  }
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!claims.counts.count(loop)) continue;
    SmallVector<Loop::Edge> exits;
    loop->getExitEdges(exits);
    for (auto [from, to] : exits) {
      Instruction *branch = from->getTerminator();
      if (!isa<BranchInst, SwitchInst>(branch)) continue;
      const Expr &count = claims.counts.at(loop);
      ir.SetInsertPoint(branch);
      if (!available(count, branch, dominators)) { check(ir.getFalse(), "backedge_taken-names-an-unavailable-value", loop->getHeader()); continue; }
      unsigned bits = widthOf(count, scope);
      Value *equal = ir.CreateICmpEQ(counters[loop], emitter.integer(emitter.emit(count, bits ? bits : 64), 64));
      Value *condition = branch->getOperand(0), *stays = ir.getInt1(branch->getSuccessor(0) != to);
      if (auto *choice = dyn_cast<SwitchInst>(branch))
        for (auto &arm : choice->cases())
          stays = ir.CreateSelect(ir.CreateICmpEQ(condition, arm.getCaseValue()), ir.getInt1(arm.getCaseSuccessor() != to), stays);
      else stays = ir.CreateICmpEQ(condition, stays);
      check(ir.CreateOr(stays, equal), "backedge_taken", loop->getHeader());
    }
  }
  for (Instruction &i : instructions(f)) i.dropPoisonGeneratingAnnotations();
}

// The answers of a full report, computed and not printed: LLVM at its fastest.
static void analyseOnly(Function &f, FunctionAnalysisManager &analyses) {
  auto &se = analyses.getResult<ScalarEvolutionAnalysis>(f);
  auto &loops = analyses.getResult<LoopAnalysis>(f);
  for (Loop *loop : loops.getLoopsInPreorder())
    se.getBackedgeTakenCount(loop), se.getSymbolicMaxBackedgeTakenCount(loop), se.getConstantMaxBackedgeTakenCount(loop);
  for (Instruction &i : instructions(f))
    if (i.getType()->isIntOrPtrTy()) se.getSignedRange(se.getSCEV(&i)), se.getUnsignedRange(se.getSCEV(&i));
  BatchAAResults aa(analyses.getResult<AAManager>(f));
  for (auto [a, b] : nearPairs(f, loops)) (void)aa.alias(MemoryLocation::get(a), MemoryLocation::get(b));
}

int main(int argc, char **argv) {
  StringRef mode = argv[1];
  verbose = StringRef(argv[argc - 1]) == "-v";
  ExitOnError exitOnError("judge: ");
  LLVMContext context;
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> module = parseIRFile(argv[2], diagnostic, context);
  if (!module) return diagnostic.print("judge", errs()), 2;

  FunctionAnalysisManager analyses;
  ModuleAnalysisManager moduleAnalyses;
  analyses.registerPass([] { AAManager aa; aa.registerFunctionAnalysis<BasicAA>(); return aa; });
  analyses.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(moduleAnalyses); });
  PassBuilder().registerFunctionAnalyses(analyses);
  if (mode == "peer") {
    for (Function &f : *module)
      if (!f.isDeclaration()) analyseOnly(f, analyses), analyses.clear();
    _exit(0);
  }

  StringMap<std::string> lines;
  if (mode != "report") {
    auto file = exitOnError(errorOrToExpected(MemoryBuffer::getFile(argv[3])));
    for (StringRef line : split(file->getBuffer().trim(), '\n'))
      if (!line.empty()) lines[*exitOnError(json::parse(line)).getAsObject()->getString("function")] = line;
  }
  auto pollyOutput = mode == "regions" ? exitOnError(errorOrToExpected(MemoryBuffer::getSTDIN())) : MemoryBuffer::getMemBuffer("");
  StringMap<std::vector<StringRef>> regions;
  StringRef regionsOf;
  for (StringRef line : split(pollyOutput->getBuffer(), '\n'))
    if (line.consume_front("Detected Scops in Function ")) regionsOf = line;
    else if (line.starts_with("Valid Region")) regions[regionsOf].push_back(line);
  ModuleSlotTracker slots(module.get(), false);
  Names globals;
  for (GlobalValue &g : module->global_values()) globals.add(g, slots);
  std::vector<std::pair<Function *, Names>> functions;
  for (Function &f : *module) {
    if (f.isDeclaration()) continue;
    Names &locals = functions.emplace_back(&f, Names()).second;
    slots.incorporateFunction(f);
    for (Argument &a : f.args()) locals.add(a, slots);
    for (BasicBlock &block : f) {
      locals.add(block, slots);
      for (Instruction &i : block)
        if (!i.getType()->isVoidTy()) locals.add(i, slots);
    }
  }
  for (auto &[f, locals] : functions) {
    auto &loops = analyses.getResult<LoopAnalysis>(*f);
    Scope scope{globals, locals, loops, module->getDataLayout()};
    if (mode == "report") {
      outs() << json::Value(llvmReport(*f, analyses, scope)) << "\n";
    } else {
      auto line = lines.find(scope.name(f));
      Claims claims = readClaims(*exitOnError(json::parse(line == lines.end() ? "{}" : line->second)).getAsObject(), scope);
      if (mode == "compare") compare(*f, loops, scope, readClaims(llvmReport(*f, analyses, scope), scope), claims);
      else if (mode == "regions") compareRegions(*f, loops, scope, regions[f->getName()], claims);
      else if (mode == "dependences") compareIndependence(*f, analyses, scope, claims);
      else instrument(*f, loops, analyses.getResult<DominatorTreeAnalysis>(*f), scope, claims);
    }
    analyses.clear();
  }
  if (mode == "compare" || mode == "regions" || mode == "dependences") {
    json::Object result;
    for (auto &[what, t] : tallies)
      result[what] = json::Object{{"total", t.total}, {"llvm", t.llvm}, {"report", t.report}, {"lost", t.lost}, {"gained", t.gained}};
    outs() << json::Value(std::move(result)) << "\n";
  }
  if (mode == "instrument") {
    if (verifyModule(*module, &errs())) return 2;
    WriteBitcodeToFile(*module, outs());
  }
}
