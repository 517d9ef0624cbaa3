package io.logmill.regex;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A pattern that runs as generated code. The code for each kind of match is made when it is first needed. */
final class CompiledRegex implements Regex {
    private final JdkRegex specification;
    private final Program program;
    private final Map<Boolean, Code> codeByKind = new ConcurrentHashMap<>();

    /** {@code firsts} is the table of the bytes that can begin a match. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Code(Supplier<Machine> machines, byte[] firsts, boolean anchored) {}

    /** Throws {@link UnsupportedPatternException}. */
    CompiledRegex(JdkRegex specification, String source, int flags) {
        Node pattern = PatternReader.read(source, flags);
        CaptureRules.check(pattern);
        this.specification = specification;
        this.program = ProgramBuilder.build(pattern, specification.groupCount());
    }

    Code code(boolean whole) {
        return codeByKind.computeIfAbsent(whole, key -> {
            Plan plan = new Plan(program, whole);
            return new Code(MachineClass.define(plan), plan.firsts(0).table(), plan.isAnchored());
        });
    }

    @Override
    public int groupCount() {
        return specification.groupCount();
    }

    @Override
    public Map<String, Integer> namedGroups() {
        return specification.namedGroups();
    }

    @Override
    public ByteMatcher matcher() {
        return new CompiledMatcher(this, false);
    }

    @Override
    public String engine() {
        return "compiled";
    }
}
