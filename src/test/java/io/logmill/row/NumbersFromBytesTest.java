package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JDK's parsers are the specification. {@code -Dnumbers.cases} runs more. */
class NumbersFromBytesTest {
    private static final int CASES = Integer.getInteger("numbers.cases", 30_000);

    private final Random random = new Random(11);

    @Test
    void doublesAndFloatsHaveTheJdksBits() {
        compare("double", text -> Double.toString(Double.parseDouble(text)));
        compare("float", text -> Float.toString(Float.parseFloat(text)));
    }

    @Test
    void integersHaveTheJdksValuesAndRanges() {
        compare("int8", text -> Byte.valueOf(text).toString());
        compare("int16", text -> Short.valueOf(text).toString());
        compare("int32", text -> Integer.valueOf(text).toString());
        compare("int64", text -> Long.valueOf(text).toString());
    }

    @ParameterizedTest
    @CsvSource({"1,0", "4,4", "10,2", "18,0", "18,9", "18,18", "30,10"})
    void decimalsAreExactOrRefused(int precision, int scale) {
        compare("decimal(" + precision + "," + scale + ")", text -> {
            BigDecimal value = new BigDecimal(text).setScale(scale, RoundingMode.UNNECESSARY);
            return value.unscaledValue().abs().compareTo(BigInteger.TEN.pow(precision)) < 0
                    ? value.toPlainString()
                    : "refused";
        });
    }

    private void compare(String typeName, UnaryOperator<String> jdk) {
        DataType type = DataType.parse(typeName);
        ValueConverter converter = ValueConverter.forType(type);
        int accepted = 0;
        for (int i = 0; i < CASES; i++) {
            String text = number();
            String expected;
            try {
                expected = jdk.apply(text);
            } catch (NumberFormatException | ArithmeticException e) {
                expected = "refused";
            }
            ColumnVector vector = new ColumnVector(type, 1);
            boolean isAccepted =
                    converter.append(("7" + text + "7").getBytes(UTF_8), 1, 1 + text.length(), vector) == null;
            assertThat(isAccepted ? vector.toText(0) : "refused")
                    .as("%s as %s", text, type)
                    .isEqualTo(expected);
            accepted += isAccepted ? 1 : 0;
        }
        assertThat(accepted).isGreaterThan(CASES / 100);
    }

    private String number() {
        String sign = List.of("", "", "-", "+").get(random.nextInt(4));
        String text = sign + digits() + (random.nextBoolean() ? "." + digits() : "");
        return random.nextInt(30) > 0
                ? text
                : new StringBuilder(text)
                        .insert(random.nextInt(text.length() + 1), ".-/:".charAt(random.nextInt(4)))
                        .toString();
    }

    private String digits() {
        return switch (random.nextInt(8)) {
            case 0 ->
                BigInteger.ONE
                        .shiftLeft(List.of(7, 15, 24, 31, 53, 63).get(random.nextInt(6)))
                        .add(BigInteger.valueOf(random.nextInt(-2, 3)))
                        .toString();
            case 1 -> "0".repeat(random.nextInt(14)) + random.nextInt(100);
            default ->
                random.ints(random.nextInt(1 + random.nextInt(22)), 0, 10)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining());
        };
    }
}
