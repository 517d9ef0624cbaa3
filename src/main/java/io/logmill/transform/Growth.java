package io.logmill.transform;

import io.logmill.transform.builtin.RegexpReplacement;
import java.util.List;
import java.util.Map;

/** Predicts the size of a call's result, for the functions whose result can be much larger than their arguments. */
interface Growth {
    /** By function. CEL's {@code s.replace(...)} has the arguments of our {@code replace(s, ...)}, and maybe a count. */
    Map<String, Growth> BY_NAME = Map.of(
            "_+_", Growth::ofSum,
            "replace", Growth::ofReplace,
            "regexp_replace", Growth::ofRegexpReplace,
            "split", Growth::ofSplit,
            "join", Growth::ofJoin,
            "format", Growth::ofFormat);

    /** Any figure within the room will do for a result that fits, which spares most calls an exact count. */
    long resultSize(Object[] arguments, long room);

    private static long ofSum(Object[] arguments, long room) {
        return Sizes.ofText(arguments[0])
                + Sizes.ofText(arguments[1])
                + Sizes.ofElements(arguments[0])
                + Sizes.ofElements(arguments[1]);
    }

    private static long ofReplace(Object[] arguments, long room) {
        String text = textAt(arguments, 0);
        String old = textAt(arguments, 1);
        long gain = (long) textAt(arguments, 2).length() - old.length();
        long most = Math.min(text.length() + 1, countAt(arguments, 3));
        return text.length() + gain * (text.length() + gain * most <= room ? 0 : count(text, old, most));
    }

    private static long ofRegexpReplace(Object[] arguments, long room) {
        return RegexpReplacement.size(textAt(arguments, 0), textAt(arguments, 1), textAt(arguments, 2), room);
    }

    private static long ofSplit(Object[] arguments, long room) {
        String text = textAt(arguments, 0);
        long most = Math.min(text.length() + 1, countAt(arguments, 2));
        return Sizes.ELEMENT * (Sizes.ELEMENT * most <= room ? most : count(text, textAt(arguments, 1), most));
    }

    private static long ofJoin(Object[] arguments, long room) {
        long size = 0;
        if (arguments[0] instanceof List<?> parts) {
            size = arguments.length > 1 ? Sizes.ofText(arguments[1]) * (parts.size() - 1) : 0;
            for (Object part : parts) {
                size += part instanceof String text ? text.length() : Sizes.printed(part, room - size);
            }
        }
        return size;
    }

    private static long ofFormat(Object[] arguments, long room) {
        return Sizes.ofText(arguments[0]) + Sizes.printed(arguments[1], room);
    }

    /** Our functions take a number for text. A list or map will fail the call, and may be huge as text. */
    private static String textAt(Object[] arguments, int place) {
        return arguments[place] instanceof List || arguments[place] instanceof Map ? "" : arguments[place].toString();
    }

    /** An optional argument that limits the replacements or parts. A negative one does not. */
    private static long countAt(Object[] arguments, int place) {
        return place < arguments.length && arguments[place] instanceof Long count && count >= 0
                ? count
                : Long.MAX_VALUE;
    }

    private static long count(String text, String part, long most) {
        if (part.isEmpty()) {
            return most;
        }
        long count = 0;
        for (int at = text.indexOf(part); at >= 0 && count < most; at = text.indexOf(part, at + part.length())) {
            count++;
        }
        return count;
    }
}
