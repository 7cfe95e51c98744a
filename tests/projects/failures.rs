//! A panic, an interrupt and a lack of memory.

#![expect(unsafe_code, reason = "only libc sends signals and sets limits")]

use std::sync::Mutex;

use loopfacts::internal::RuleSet;
use loopfacts::internal::{
    self as driver, Diagnostic, Input, Observer, Program, Quiet, Source, Study, Subject,
};
use loopfacts_reduce::Target;
use loopfacts_report::reduction::Style;

use super::Workspace;

/// Goes on after a loss, as the command line does.
#[derive(Default)]
struct Tolerant(Mutex<Vec<String>>);

impl Observer for Tolerant {
    fn lose(&self, failure: Diagnostic) -> Result<(), Diagnostic> {
        self.0.lock().unwrap().push(failure.text);
        Ok(())
    }
}

fn function(name: &str) -> String {
    format!(
        "define void @{name}(ptr %a, i64 %n) {{\nentry:\n  br label %loop\nloop:
  %i = phi i64 [0, %entry], [%next, %loop]\n  %at = mul i64 %i, %n\n  %p = getelementptr i32, ptr %a, i64 %at
  store i32 0, ptr %p\n  %next = add nsw i64 %i, 1\n  %more = icmp slt i64 %next, 100
  br i1 %more, label %loop, label %done\ndone:\n  ret void\n}}\n"
    )
}

#[test]
fn a_panic_costs_one_function() {
    let workspace = Workspace::with(&[("a.ll", &["first", "second", "third"].map(function).concat())]);
    let input = Input::load(&Source::Path(workspace.0.path().join("a.ll"))).unwrap();
    let (program, all) = (Program::open(&input, Default::default()).unwrap(), [0, 1, 2]);
    let run = |program: &Program, observer: &dyn Observer| {
        let task = |subject: &Subject<'_, '_>| {
            assert!(subject.number != 1, "no good");
            Ok((subject.number, subject.analysis.loops[0].constant_max))
        };
        program.link(&Default::default(), &all);
        Study::begin(program, &all, Default::default(), &RuleSet::default(), observer)?.run(&all, task)
    };
    let (observer, message) =
        (Tolerant::default(), "in @second: a bug in loopfacts stopped the work (no good)");
    assert_eq!(run(&program, &observer).unwrap(), [(0, Some(99)), (2, Some(99))]);
    assert_eq!(program.losses()[0].text, message);

    let style = Style { is_json: true, is_verbose: false };
    let text =
        driver::reduce(&program, &all, &Target::fallback(), style, true, &observer).unwrap().text.unwrap();
    assert_eq!(["first", "second", "third"].map(|it| text.contains(&function(it))), [false, true, false]);
    let facts = workspace.0.path().join("facts");
    assert!(driver::export(&program, &all, &facts, &observer).is_err() && !facts.exists());
    assert_eq!(*observer.0.lock().unwrap(), [message]);

    let strict = run(&Program::open(&input, Default::default()).unwrap(), &Quiet);
    assert_eq!(strict.unwrap_err().text, message);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File};
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, Stdio};

    use super::Workspace;
    use crate::support::{CACHE, PROGRAM};

    /// Its temporary files go to `scratch`.
    fn start(workspace: &Workspace, arguments: &str) -> Child {
        let scratch = workspace.0.path().join("scratch");
        fs::create_dir_all(&scratch).unwrap();
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split(' ')).current_dir(&workspace.0).stderr(Stdio::piped());
        // SAFETY: `signal` may be called after a fork. Whoever runs the tests may ignore some.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            })
        };
        command.env("TMPDIR", scratch).env("LOOPFACTS_CACHE", CACHE).spawn().unwrap()
    }

    fn kill(child: &mut Child, signal: i32) {
        // SAFETY: the call touches no memory.
        unsafe { libc::kill(child.id() as i32, signal) };
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
    }

    fn entries(workspace: &Workspace) -> usize {
        walkdir::WalkDir::new(&workspace.0).min_depth(1).into_iter().count()
    }

    #[test]
    fn an_interrupt_leaves_nothing_of_a_compiler() {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            let workspace = Workspace::with(&[("report.txt", "earlier")]);
            let source = workspace.0.path().join("a.rs");
            assert!(Command::new("mkfifo").arg(&source).status().unwrap().success());
            let mut child = start(&workspace, "analyze a.rs -o report.txt");
            // This returns when the compiler reads, and keeps it waiting.
            let _writer = File::options().write(true).open(source).unwrap();
            kill(&mut child, signal);
            assert_eq!(entries(&workspace), 3);
            assert_eq!(fs::read_to_string(workspace.0.path().join("report.txt")).unwrap(), "earlier");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_lack_of_memory_names_the_function() {
        let body = "add i64 %n, 1\n".repeat(3_000_000);
        let workspace =
            Workspace::with(&[("a.ll", &format!("define void @vast(i64 %n) {{\n{body}ret void\n}}"))]);
        let script = "ulimit -v 500000 && exec \"$0\" analyze a.ll -j 1";
        let run =
            Command::new("sh").args(["-c", script, PROGRAM]).current_dir(&workspace.0).output().unwrap();
        let message = "error: a.ll: in @vast: out of memory; fewer --jobs need less\n";
        assert_eq!((run.status.code(), &*String::from_utf8_lossy(&run.stderr)), (Some(1), message));
    }

    #[test]
    fn a_rule_program_ends_with_loopfacts() {
        let rules = "relation r(u8);\nr(stall());\nfn stall() -> u8 { println!(\"running\"); loop { std::thread::park() } }";
        let workspace = Workspace::with(&[("a.ll", &super::function("f")), ("own.ascent", rules)]);
        for signal in [libc::SIGKILL, libc::SIGTERM] {
            let mut child = start(&workspace, "analyze a.ll --rules own.ascent --timeout 0");
            let mut printed = BufReader::new(child.stderr.take().unwrap());
            assert!(printed.by_ref().lines().any(|it| it.unwrap() == "running"));
            kill(&mut child, signal);
            // The rule program holds this pipe for as long as it lives.
            printed.read_to_end(&mut Vec::new()).unwrap();
            assert_eq!(entries(&workspace), 3);
        }
    }
}
