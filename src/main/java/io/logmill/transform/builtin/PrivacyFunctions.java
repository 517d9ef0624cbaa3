package io.logmill.transform.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;

/** Functions that keep personal data out of a table. */
final class PrivacyFunctions {
    private PrivacyFunctions() {}

    static final class KeyedHash implements NullPropagating {
        public String evaluate(String value, String key) {
            if (key.isEmpty()) {
                throw new IllegalArgumentException("the key is empty");
            }
            return Hashing.hmacSha256(key.getBytes(UTF_8))
                    .hashString(value, UTF_8)
                    .toString();
        }
    }

    /** Keeps a key out of the pipeline file. The prefix keeps the rest of the environment from it. */
    static final class Secret implements NullPropagating {
        public String evaluate(String name) {
            String variable = "LOGMILL_SECRET_" + name.toUpperCase(Locale.ROOT);
            return Optional.ofNullable(System.getenv(variable))
                    .orElseThrow(() -> new IllegalArgumentException("the environment has no " + variable));
        }
    }

    static final class MaskIp implements NullPropagating {
        public String evaluate(String address) throws UnknownHostException {
            return evaluate(address, 24, 48);
        }

        public String evaluate(String address, long ipv4Bits) throws UnknownHostException {
            return evaluate(address, ipv4Bits, 48);
        }

        public String evaluate(String address, long ipv4Bits, long ipv6Bits) throws UnknownHostException {
            String withoutZone = address.replaceFirst("%.*", "");
            if (!InetAddresses.isInetAddress(withoutZone)) {
                throw new IllegalArgumentException("the value is not an IP address");
            }
            byte[] bytes = InetAddresses.forString(withoutZone).getAddress();
            for (long bit = Math.max(0, bytes.length == 4 ? ipv4Bits : ipv6Bits); bit < 8L * bytes.length; bit++) {
                bytes[(int) bit / 8] &= (byte) ~(0x80 >> (bit % 8));
            }
            return InetAddresses.toAddrString(InetAddress.getByAddress(bytes));
        }
    }
}
