//! `perf.data`: addresses through the installed `perf`, and their lines through `addr2line`.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use elf::ElfBytes;
use elf::abi::PT_LOAD;
use elf::endian::AnyEndian;
use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use regex::Regex;

use super::{Frame, Sample, Samples};
use crate::compile::{installed, output_of};
use crate::ir::is_system_path;
use crate::temporary::Temporary;

/// So many addresses fit on a command line.
const ADDRESSES_AT_ONCE: usize = 4096;

/// A program or library, and an offset in its file.
type Address<'t> = (&'t str, u64);

fn printed<A: AsRef<OsStr>>(
    tool: impl AsRef<OsStr>,
    arguments: impl IntoIterator<Item = A>,
) -> Result<String, String> {
    let scratch = Temporary::new().map_err(|error| error.to_string())?;
    // Otherwise the tools may ask a server for debug information.
    let output = output_of(Command::new(tool).args(arguments).env("DEBUGINFOD_URLS", ""), &scratch)??;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn perf(command: &str, file: &Path) -> Result<String, String> {
    let tool = std::env::var_os("PERF").unwrap_or("perf".into());
    printed(tool, command.split(' ').map(OsStr::new).chain([OsStr::new("-i"), file.as_os_str()]))
}

fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim_start_matches("0x"), 16).ok()
}

/// Each stack of addresses, from the sampled one on, with its weight.
fn stacks(script: &str) -> BTreeMap<Vec<Address<'_>>, f64> {
    let mapping =
        Regex::new(r"PERF_RECORD_MMAP2? .*\[(\w+)\((\w+)\) @ (\w+).*\]: \S+ (.*)").expect("a valid pattern");
    let (mut mapped, mut all) =
        (HashMap::<&str, Vec<(Range<u64>, u64)>>::new(), Vec::<(Vec<Address<'_>>, f64)>::new());
    for line in script.lines() {
        if let Some((_, [start, length, offset, program])) = mapping.captures(line).map(|it| it.extract()) {
            let [start, length, offset] = [start, length, offset].map(|it| hexadecimal(it).unwrap_or(0));
            mapped.entry(program).or_default().push((start..start.saturating_add(length), offset));
            continue;
        }
        let (numbers, program) =
            line.split_once('(').map_or((line, ""), |it| (it.0, it.1.trim_end_matches(')')));
        let mut numbers = numbers.split_whitespace();
        // The frames of a call chain follow its weight on lines of their own, and are offsets already.
        let is_frame = line.starts_with('\t');
        all.extend((!is_frame).then(|| Some((Vec::new(), numbers.next()?.parse().ok()?))).flatten());
        let (Some(address), Some((stack, _))) = (numbers.next().and_then(hexadecimal), all.last_mut()) else {
            continue;
        };
        let map = mapped.get(program).and_then(|all| all.iter().rev().find(|it| it.0.contains(&address)));
        let offset = map.map_or(address, |(range, offset)| (address - range.start).wrapping_add(*offset));
        // A return address lies after its call.
        stack.push((program, offset.saturating_sub((!stack.is_empty()).into())));
    }
    let mut weights = BTreeMap::new();
    all.into_iter().for_each(|(stack, weight)| *weights.entry(stack).or_default() += weight);
    weights
}

/// The frames at each of these offsets, which are in order. There are none for a file that is no program.
fn lines(program: &Path, offsets: &[u64], samples: &mut Samples) -> Result<Vec<Vec<Frame>>, String> {
    let bytes = fs::read(program).unwrap_or_default();
    let Some(segments) = ElfBytes::<AnyEndian>::minimal_parse(&bytes).ok().and_then(|it| it.segments())
    else {
        return Ok(Vec::new());
    };
    let address = |&offset: &u64| {
        let mut loaded = segments.iter().filter(|it| it.p_type == PT_LOAD);
        let segment =
            loaded.find(|it| offset.checked_sub(it.p_offset).is_some_and(|within| within < it.p_filesz));
        format!("{:#x}", segment.map_or(0, |it| (offset - it.p_offset).wrapping_add(it.p_vaddr)))
    };
    let tool =
        installed("llvm-addr2line", "ADDR2LINE").into_iter().next().map_or("addr2line".into(), |it| it.1);
    let mut all = Vec::<Vec<Frame>>::new();
    for some in offsets.chunks(ADDRESSES_AT_ONCE) {
        let options = ["-a".as_ref(), "-i".as_ref(), "-e".as_ref(), program.as_os_str()].map(OsStr::to_owned);
        for line in
            printed(&tool, options.into_iter().chain(some.iter().map(|it| address(it).into())))?.lines()
        {
            match line.split(" (discriminator").next().and_then(|it| it.rsplit_once(':')) {
                None => all.push(Vec::new()),
                Some(("??", _)) => {}
                Some((file, line)) => all
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.push(samples.frame(file, line.parse().unwrap_or(0), program))),
            }
        }
    }
    // Code that the compiler has made up has line 0, and counts with what comes before it.
    for at in 1..all.len() {
        if all[at].first().is_some_and(|it| it.line == 0) && all[at].get(1..) == all[at - 1].get(1..) {
            all[at] = all[at - 1].clone();
        }
    }
    Ok(all)
}

pub fn read(samples: &mut Samples) -> Result<(), String> {
    let script = perf("script -F period,ip,dso --no-inline --show-mmap-events", &samples.path)?;
    let (stacks, builds) = (stacks(&script), perf("buildid-list", &samples.path)?);
    let mut frames = HashMap::new();
    for (name, offsets) in
        stacks.keys().flatten().copied().ordered().dedup().into_group_map().into_iter().ordered()
    {
        let program = Path::new(name);
        if is_system_path(program) && !program.starts_with("/usr/local")
            || !name.starts_with('/')
            || name.starts_with("//")
        {
            continue;
        } else if !program.exists() {
            return Err(format!("it is of {name}, which is no longer there"));
        }
        let recorded =
            builds.lines().filter_map(|it| it.split_once(' ')).find(|it| it.1.trim() == name).map(|it| it.0);
        if recorded.is_some_and(|id| {
            !id.is_empty() && !perf("buildid-list", program).is_ok_and(|it| it.trim() == id)
        }) {
            return Err(format!("it is of another build: {name} has been built again since it was recorded"));
        }
        frames.extend(offsets.iter().map(|&it| (name, it)).zip(lines(program, &offsets, samples)?));
    }
    for (stack, weight) in stacks {
        let mut parts = stack.iter().map(|it| frames.get(it).map_or(&[][..], Vec::as_slice));
        let (inlined, frames) =
            (parts.clone().next().map_or(0, <[Frame]>::len), parts.by_ref().flatten().copied().collect());
        samples.total += weight;
        stack
            .first()
            .filter(|it| inlined == 0 && it.0.starts_with('/'))
            .into_iter()
            .for_each(|it| *samples.lineless.entry(it.0.into()).or_default() += weight);
        samples.all.push(Sample { weight, frames, inlined, symbol: None });
    }
    Ok(())
}
