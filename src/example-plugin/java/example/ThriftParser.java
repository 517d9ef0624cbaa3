package example;

import io.logmill.api.FieldReference;
import io.logmill.api.Fields;
import io.logmill.api.Parser;
import io.logmill.api.ParserFactory;
import io.logmill.api.RecordParser;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryInputTransport;

/** Reads one struct in Thrift's binary protocol from each message. The options give each field's id: {@code {host: 1}}. */
public final class ThriftParser implements ParserFactory {
    private static final int MAX_DEPTH = 32;

    @Override
    public String name() {
        return "thrift";
    }

    @Override
    public Parser create(Map<String, String> options) {
        if (options.isEmpty() || !options.values().stream().allMatch(id -> id.matches("\\d{1,4}"))) {
            throw new IllegalArgumentException("Give each field its id, as in options: {host: 1, took: 2}.");
        }
        return new Struct(options);
    }

    private record Struct(Map<String, String> ids) implements Parser {
        @Override
        public List<String> fieldNames() {
            return List.copyOf(ids.keySet());
        }

        @Override
        public boolean maySupply(FieldReference field) {
            return ids.containsKey(field.name());
        }

        @Override
        public boolean readsBinary() {
            return true;
        }

        @Override
        public Supplier<RecordParser> bind(List<FieldReference> fields) {
            List<Short> wanted = fields.stream()
                    .map(field -> Short.valueOf(ids.get(field.name())))
                    .toList();
            return () -> new Reader(wanted);
        }
    }

    private static final class Reader implements RecordParser {
        private final List<Short> wanted;
        private String problem = "";

        Reader(List<Short> wanted) {
            this.wanted = wanted;
        }

        @Override
        public Result parse(byte[] record, int start, int end, Fields fields) {
            try {
                TMemoryInputTransport bytes = new TMemoryInputTransport(record, start, end - start);
                Map<Short, Object> values = readStruct(new TBinaryProtocol(bytes, end - start, end - start));
                if (bytes.getBytesRemainingInBuffer() > 0) {
                    throw new TException("bytes follow its end");
                }
                fields.clear();
                for (int field = 0; field < wanted.size(); field++) {
                    Object value = values.get(wanted.get(field));
                    if (value instanceof byte[] binary) {
                        fields.put(field, binary);
                    } else if (value != null) {
                        fields.put(field, value.toString());
                    }
                }
                return Result.ROW;
            } catch (TException e) {
                problem = "the record is not a Thrift struct: " + e.getMessage();
                return Result.NONE;
            }
        }

        private static Map<Short, Object> readStruct(TProtocol in) throws TException {
            Map<Short, Object> values = new HashMap<>();
            for (TField field = in.readFieldBegin(); field.type != TType.STOP; field = in.readFieldBegin()) {
                switch (field.type) {
                    case TType.BOOL -> values.put(field.id, in.readBool());
                    case TType.BYTE -> values.put(field.id, in.readByte());
                    case TType.I16 -> values.put(field.id, in.readI16());
                    case TType.I32 -> values.put(field.id, in.readI32());
                    case TType.I64 -> values.put(field.id, in.readI64());
                    case TType.DOUBLE -> values.put(field.id, in.readDouble());
                    case TType.STRING -> values.put(field.id, copy(in.readBinary()));
                    default -> TProtocolUtil.skip(in, field.type, MAX_DEPTH);
                }
            }
            return values;
        }

        private static byte[] copy(ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            return bytes;
        }

        @Override
        public String explain() {
            return problem;
        }
    }
}
