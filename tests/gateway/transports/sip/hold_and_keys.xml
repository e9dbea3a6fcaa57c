<?xml version="1.0" encoding="UTF-8"?>
<!-- Calls, holds, resumes, keys 4 and 2 and then #, and hangs up. -->
<scenario name="hold and keys">
  <send retrans="500"><![CDATA[
      INVITE sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>
      Call-ID: [call_id]
      CSeq: 1 INVITE
      Contact: <sip:sipp@[local_ip]:[local_port]>
      Content-Type: application/sdp
      Content-Length: [len]

      v=0
      o=- 1 1 IN IP4 [media_ip]
      s=-
      c=IN IP4 [media_ip]
      t=0 0
      m=audio [media_port] RTP/AVP 8 101
      a=rtpmap:101 telephone-event/8000
      a=sendrecv
  ]]></send>
  <recv response="200">
    <action><ereg regexp="a=sendrecv" search_in="body" check_it="true" assign_to="direction"/></action>
  </recv>
  <send><![CDATA[
      ACK sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 1 ACK
      Content-Length: 0
  ]]></send>
  <pause milliseconds="700"/>

  <send retrans="500"><![CDATA[
      INVITE sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 2 INVITE
      Contact: <sip:sipp@[local_ip]:[local_port]>
      Content-Type: application/sdp
      Content-Length: [len]

      v=0
      o=- 1 2 IN IP4 [media_ip]
      s=-
      c=IN IP4 [media_ip]
      t=0 0
      m=audio [media_port] RTP/AVP 8 101
      a=rtpmap:101 telephone-event/8000
      a=sendonly
  ]]></send>
  <recv response="200">
    <action><ereg regexp="a=recvonly" search_in="body" check_it="true" assign_to="direction"/></action>
  </recv>
  <send><![CDATA[
      ACK sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 2 ACK
      Content-Length: 0
  ]]></send>
  <pause milliseconds="700"/>

  <send retrans="500"><![CDATA[
      INVITE sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 3 INVITE
      Contact: <sip:sipp@[local_ip]:[local_port]>
      Content-Type: application/sdp
      Content-Length: [len]

      v=0
      o=- 1 3 IN IP4 [media_ip]
      s=-
      c=IN IP4 [media_ip]
      t=0 0
      m=audio [media_port] RTP/AVP 8 101
      a=rtpmap:101 telephone-event/8000
      a=sendrecv
  ]]></send>
  <recv response="200">
    <action><ereg regexp="a=sendrecv" search_in="body" check_it="true" assign_to="direction"/></action>
  </recv>
  <send><![CDATA[
      ACK sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 3 ACK
      Content-Length: 0
  ]]></send>
  <pause milliseconds="700"/>

  <send retrans="500"><![CDATA[
      INFO sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 4 INFO
      Content-Type: application/dtmf-relay
      Content-Length: [len]

      Signal=4
      Duration=160
  ]]></send>
  <recv response="200"/>
  <send retrans="500"><![CDATA[
      INFO sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 5 INFO
      Content-Type: application/dtmf-relay
      Content-Length: [len]

      Signal=2
      Duration=160
  ]]></send>
  <recv response="200"/>
  <send retrans="500"><![CDATA[
      INFO sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 6 INFO
      Content-Type: application/dtmf-relay
      Content-Length: [len]

      Signal=#
      Duration=160
  ]]></send>
  <recv response="200"/>
  <pause milliseconds="2000"/>

  <send retrans="500"><![CDATA[
      BYE sip:desk@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: <sip:sipp@[local_ip]>;tag=[call_number]
      To: <sip:desk@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 7 BYE
      Content-Length: 0
  ]]></send>
  <recv response="200"/>
</scenario>
