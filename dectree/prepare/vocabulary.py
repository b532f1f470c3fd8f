"""What the words of a header say about its column."""

from dectree.tables.topic import Topic

SENSITIVE = {
    "sex or gender": Topic(
        r"sexe?o? gender genero genre$ geschlecht (fe)?male pronouns? sexual\w* lgbt\w* pregnan\w* "
        r"sesso geslacht ^пол$",
        "性别 性別 성별",
    ),
    "age": Topic(
        r"age[ds]? birth\w* dob born edad idade ^alter$ geburts\w* naissance nacimiento "
        r"yob ^eta$ leeftijd возраст",
        "年龄 年齡 年齢 出生 生日",
    ),
    "ethnicity": Topic(
        r"ethni\w* etni\w* race racial minority indigenous aboriginal caste hispanic latin[oax] urm bame "
        r"raca raza herkunft",
        "民族 种族",
    ),
    "nationality": Topic(
        r"na[tc]ionali\w* citizen\w* country international (im)?migra\w* refugee visa displaced "
        r"(first|home|native)_language ^language$ eal ell esl staatsang\w*",
        "国籍 籍贯 户口 户籍 生源",
    ),
    "health": Topic(
        r"health\w* disab\w* special_(educational_)?needs? sen[d]? iep medic\w* illness mental adhd dyslex\w* "
        r"autis\w* alcohol [dw]alc smok\w* drugs? diagnos[ie]s salud sante discapacidad handicap "
        r"behinderung deficiencia sped ^504(_plan)?$ accommodations depress(ion|ed) anxiety well_?being",
        "健康 残疾 疾病 病史 心理状",
    ),
    "religion": Topic(
        r"religi\w* faith konfession politic\w*_(status|affiliation|views?)", "宗教 信仰 政治面貌"
    ),
    "relationships": Topic(r"marital married romantic relationships? spouse (estado|etat)_civil", "婚 恋爱"),
    "family background": Topic(
        r"fam(ily|ilial?|ille|ilie|size|sup|rel) mothers? fathers? parent\w* guardian siblings? household "
        r"[mf]edu [mf]job pstatus income poverty socio\w* ses imd deprivation free_(school_)?(meals?|lunch) "
        r"^lunch$ fsm pell pupil_premium first_gen\w* orphan foster homeless madre padre "
        r"frl disadvantaged looked_after care_leaver ^(number_of_)?children$ dependants dependents home_?town "
        r"address region post_?code zip(_?code)? urban rural",
        "家庭 父 母亲 家长 监护 贫困 低保 独生 收入 城乡",
    ),
}

# Answers that show the trait under any header, when most of a column's answers are among them.
SENSITIVE_ANSWERS = {
    "sex or gender": Topic(
        r"^([mf]|(fe)?male|(wo)?man|boy|girl|mrs?|ms|miss|(masculin|fem[ei]nin)[oe]?|homme|femme|hombre|mujer|"
        r"mannlich|weiblich|м|ж)$",
        "^[男女][性生]?$",
    ),
    "ethnicity": Topic("^white ^black asian hispanic latin[oax] caucasian african indigenous", "族$"),
    "religion": Topic(
        r"christian\w* catholic protestant muslim islam hindu\w* jewish buddhis[tm] sikh", "教$"
    ),
    "relationships": Topic("^single$ married divorced widowed", "^[已未]婚$"),
}

# A header such as `G2` or `Q1` may be a piece of work, or only a code.
SHORT_ITEM = Topic(r"^[a-z]{1,2}_\d{1,2}$")
COURSEWORK = Topic(
    r"quiz\w* tests? exams? home_?work hw assign\w* labs? essays? projects? tasks? exercises? course_?work "
    r"cw tma cma mid_?term problem_sets? psets? reports? presentations? worksheets? week unit chapter "
    r"devoirs? tareas? examen prova klausur aufgaben? ^[a-z]{1,2}_\d{1,2}$",
    "作业 测验 测试 考试 实验 练习 平时 期中",
)
# A title that is a subject's or a lesson's, as `Health and Safety` and `International Law` are.
SUBJECT = Topic(
    r"safety studies sciences? law policy politics economics business trade ethics theory literature geography "
    r"psychology sociology biology anatomy nursing medicine informatics promotion planning management "
    r"international_relations world_religions? (public|global)_health (religious|health|sex)_education "
    r"(social|health)_care (bronze|iron|stone|ice|middle|digital)_ages? intro(duction)? principles foundations "
    r"fundamentals (module|lesson|topic|lecture)_\d+ seminar workshop case_study practical portfolio poster",
    "概论 导论 原理 课程 健康教育 学$",
)
RELATIVE = Topic(r"mothers? fathers? parent\w* guardians? household income", "父 母 家长 家庭")
MARK = Topic(r"marks? scores? grades? points? percent\w* average avg c?gpa not[ae]s?", "成绩 分$ 分数 得分")
ACTIVITY = Topic(
    r"views? viewed videos? watched played posts? discussions? forums? repl(y|ies) clicks? log_?ins? visits? "
    r"attend\w* completed submitted submissions? minutes hours time_spent activ\w* events? sessions downloads? "
    r"progress completion",
    "视频 进度 次数 时长 观看 讨论 签到 出勤 访问 完成 主题数 回复",
)
# More of these is worse, so a blank is never read as the lowest value.
SHORTFALL = Topic(
    r"absen\w* late(ness)? tard\w* missed missing truan\w* fail\w* delay since inactive not_handed_in "
    r"sanctions? detentions? warnings? incidents? faltas?",
    "缺勤 缺课 旷课 迟到 早退 请假 违纪 扣分",
)
DAYS_AWAY = Topic("days?_(since|inactive) inactive_days?", "未登录天数")
# What is known before the course, or is about a piece of work without being its mark.
BESIDE_WORK = Topic(
    r"^age age_(at|on|in) admission entry entrance previous prev prior attempts? date rank position trend "
    r"registration credits (year|day)$",
    "入学 排名 年龄",
)
BACKGROUND = Topic(
    r"age year admission entry previous prev prior c?gpa credits? attempts? unemployment inflation gdp distance "
    r"travel\w* order registration date day rank position trend change",
    "年级 入学 学分 排名",
)
RUNNING = Topic("sum (sub)?total cumulative so_far to_date", "合计 小计 累计")
NOT_A_TALLY = Topic(r"average avg mean median rate ratio std since delay failures", "平均 率")
OPTIONAL = Topic(r"option(al)? alternative bonus extra_credit voluntary elective make_?up", "选做 附加 加分")

# A number under one of these is a label, when nothing follows it and it is not "late to class".
CODE = Topic(
    r"(course|class|section|group|cohort|school|campus|programm?e?|major|department|module|teacher|tutor|room|"
    r"mode|status|type|category|code|id|occupation|qualification|na[tc]ionality|region|zip|gender|sex)"
    r"(_(no|nr|num|number))?$",
    "(?:班级?|代码|编号|类型|类别|专业|院系|性别)$",
)
PHRASE = Topic("in to of per from during for after before by")

RESULT = Topic(
    r"results? outcome target label final overall total pass(ed)? fail(ed)? drop(ped)?_?out withdr\w* at_risk "
    r"graduat\w* certifi\w* conduct resultado ergebnis endnote",
    "总评 总成绩 综合成绩 最终 期末 结果 是否通过 是否及格 有效成绩 总分 操行",
)
LEAVING = Topic(
    r"unregist\w* withdr\w* unenrol\w* drop(ped)?_?out (leaving|exit|graduation|completion)_date date_left "
    r"certificate re_?sit retake (reason_for_leaving|leaving_reason)",
    "退课 退学 补考 证书",
)
TOTAL = Topic(
    r"(total|overall|final|course)_(marks?|scores?|grades?|points|results?|percent\w*) ^(total|overall|result|sum)$ "
    r"(course|grand|weighted)_total percent\w*_earned letter_grade",
    "总评 总成绩 综合成绩 最终成绩 ^总分 ^合计$ ^总计$",
)
FINAL_EXAM = Topic(r"final_(exam\w*|test) ^final$ ese end_of_(term|semester|year)", "期末")

# A header that may restate the result, although it also reads as behaviour.
VERDICT = Topic("results? pass(ed)? fail(ed)? completed?", "结果 通过 及格 是否完成")
HAS_LEFT = Topic(r"^(withdrawn|withdrew|dropped(_out)?|dropout|unenroll?ed|deregistered)$", "^已?退[学课选]$")

BAD_RESULT = Topic(
    r"fail\w* ^(f|w|wf|u|np|nc)$ drop\w* withdr\w* ^(not_)?at_risk$ ^high_risk$ unsatisfactory unsuccessful "
    r"incomplete ^(poor|critical|absent|repeat)$ suspenso reprobado reprovado echec ajourne durchgefallen",
    "退学 挂科 重修",
)
GOOD_RESULT = Topic(
    r"pass\w* ^[ps]$ complet\w* certifi\w* graduat\w* credit satisfactory success\w* achieved promoted "
    r"apro[bv]ado admis bestanden",
    "及格 合格 过$ 完成",
)
NEGATION = Topic("^(no|non|nao|nicht) not never", "不 未 没")
BAD_NEWS = Topic(
    r"(?<!pass_)(?<!or_)fail\w* drop\w* withdr\w* risk left quit repeat\w* re_?sit retake",
    "挂科 退学 预警 风险 补考 重修",
)
LOW = Topic("^(very_)?(low|l)$", "^低$")
HIGH = Topic("^(very_)?(high|h)$", "^高$")
YES = Topic("^(yes|y|true|1|ja|oui|si|sim)$", "^是$")
NO = Topic("^(no|n|false|0|nein|non|nao)$", "^否$")
