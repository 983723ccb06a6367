package hushroom;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Enough of ZeroMQ's framing and of msgpack for transport = "socket", where standard input is
 * connected to the referee. It trusts what it reads, and gives the same types as {@link Json}.
 */
final class Wire {
    private static final int LONG = 2, COMMAND = 4;

    private final DataInputStream input =
            new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
    private final OutputStream output = new FileOutputStream(FileDescriptor.in);
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final DataOutputStream data = new DataOutputStream(body);

    Wire() throws IOException {
        byte[] greeting = new byte[64];
        data.writeBytes("\377\0\0\0\0\0\0\0\0\177\3\0NULL");
        data.write(greeting, 0, greeting.length - body.size());
        body.writeTo(output);
        input.readFully(greeting);
        body.reset();
        data.writeBytes("\5READY\13Socket-Type\0\0\0\6DEALER");
        sendFrame(COMMAND);
    }

    void send(Object message) throws IOException {
        write(message);
        sendFrame(0);
    }

    /** Null once the referee has hung up. */
    Object receive() throws IOException {
        for (int flags; (flags = input.read()) >= 0; ) {
            long size = unsigned((flags & LONG) != 0 ? 8 : 1);
            if ((flags & COMMAND) == 0) return read();
            input.skipNBytes(size);
        }
        return null;
    }

    private void sendFrame(int flags) throws IOException {
        byte[] content = body.toByteArray();
        body.reset();
        data.write(content.length < 256 ? flags : flags | LONG);
        if (content.length < 256) data.write(content.length);
        else data.writeLong(content.length);
        data.write(content);
        body.writeTo(output);
        body.reset();
    }

    private void write(Object value) throws IOException {
        if (value == null) {
            data.write(0xc0);
        } else if (value instanceof Boolean truth) {
            data.write(truth ? 0xc3 : 0xc2);
        } else if (value instanceof Number number) {
            writeNumber(number);
        } else if (value instanceof Collection<?> items) {
            writeSize(items.size(), 16, 0x90, 0xdd);
            for (Object item : items) write(item);
        } else if (value.getClass().isArray()) { // by reflection, since an int[] is not an Object[]
            writeSize(Array.getLength(value), 16, 0x90, 0xdd);
            for (int i = 0; i < Array.getLength(value); i++) write(Array.get(value, i));
        } else if (value instanceof Map<?, ?> map) {
            writeSize(map.size(), 16, 0x80, 0xdf);
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                write(entry.getKey().toString());
                write(entry.getValue());
            }
        } else {
            byte[] text = value.toString().getBytes(StandardCharsets.UTF_8);
            writeSize(text.length, 32, 0xa0, 0xdb);
            data.write(text);
        }
    }

    private void writeNumber(Number number) throws IOException {
        long whole = number.longValue();
        if (!number.toString().equals(Long.toString(whole))) {
            data.write(0xcb);
            data.writeDouble(number.doubleValue());
        } else if (whole >= -32 && whole < 128) {
            data.write((int) whole);
        } else {
            data.write(0xd3);
            data.writeLong(whole);
        }
    }

    private void writeSize(int size, int shortBelow, int shortTag, int longTag) throws IOException {
        data.write(size < shortBelow ? shortTag | size : longTag);
        if (size >= shortBelow) data.writeInt(size);
    }

    private Object read() throws IOException {
        int tag = input.readUnsignedByte();
        if (tag < 0x80 || tag >= 0xe0) return (long) (byte) tag;
        if (tag < 0x90) return map(tag & 15);
        if (tag < 0xa0) return list(tag & 15);
        if (tag < 0xc0) return string(tag & 31);
        return switch (tag) {
            case 0xc0 -> null;
            case 0xc2, 0xc3 -> tag == 0xc3;
            case 0xc4, 0xc5, 0xc6 -> input.readNBytes((int) unsigned(1 << tag - 0xc4));
            case 0xca -> (double) input.readFloat();
            case 0xcb -> input.readDouble();
            case 0xcc, 0xcd, 0xce, 0xcf -> unsigned(1 << tag - 0xcc);
            case 0xd0 -> (long) input.readByte();
            case 0xd1 -> (long) input.readShort();
            case 0xd2 -> (long) input.readInt();
            case 0xd3 -> input.readLong();
            case 0xd9, 0xda, 0xdb -> string(unsigned(1 << tag - 0xd9));
            case 0xdc, 0xdd -> list(unsigned(2 << tag - 0xdc));
            case 0xde, 0xdf -> map(unsigned(2 << tag - 0xde));
            default -> throw new IOException("the referee sent a msgpack extension");
        };
    }

    private long unsigned(int bytes) throws IOException {
        long value = 0;
        for (int i = 0; i < bytes; i++) value = value << 8 | input.readUnsignedByte();
        return value;
    }

    private String string(long size) throws IOException {
        return new String(input.readNBytes((int) size), StandardCharsets.UTF_8);
    }

    private List<Object> list(long size) throws IOException {
        List<Object> list = new ArrayList<>();
        while (list.size() < size) list.add(read());
        return list;
    }

    private Map<Object, Object> map(long size) throws IOException {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (long i = 0; i < size; i++) map.put(read(), read());
        return map;
    }
}
